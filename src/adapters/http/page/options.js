// When a card shows, where on the screen, and under which name.

import { hasCards } from "./api.js";
import { clock } from "./clock.js";
import { cardNamed, DAYS, kindOf, parseDuring, timingWords, titleOf } from "./describe.js";
import { $, choice, offer } from "./dom.js";
import { t, text } from "./language.js";
import { parseNumber } from "./numbers.js";

const PLACES = [
  "top",
  "bottom",
  "left",
  "right",
  "top-left",
  "top-right",
  "bottom-left",
  "bottom-right",
];
const INTERVALS = ["5m", "15m", "1h", "6h", "24h"];
const SECONDS = { m: 60, h: 3600, d: 86_400 };
const USUAL = { when: "always", length: "30", unit: "m", days: DAYS };

const form = $("options");
const field = (name) => form.elements[name];

/** What is typed, to be given to `fillOptions` again. */
export function typedOptions() {
  const typed = new FormData(form);
  return { ...Object.fromEntries(typed), days: typed.getAll("days") };
}

export function fillOptions(given) {
  const typed = { ...USUAL, ...given };
  for (const control of form.querySelectorAll("[name]")) {
    const value = typed[control.name];
    if (control.type === "checkbox") control.checked = [value].flat().includes(control.value);
    // Its options depend on the plan, and are put right when it is next read.
    else if (control.dataset.varies) offer(control, [[value ?? "", ""]]);
    else control.value = value ?? "";
  }
}

/** The options of a card that exists, as if they had been typed. */
export function optionsOf({ during, urgent }) {
  const parts = during ? parseDuring(during) : {};
  return {
    ...parts,
    to: parts.to?.replace("24:", "00:"),
    when: "keep",
    urgent: urgent ? "on" : undefined,
  };
}

const mayShare = (card) =>
  card.areas.length > 0 || !["drawn", "face"].includes(kindOf(card.content));

/** Shows the fields that apply. `old` is the card or area being edited, and `canMove` is whether
 * its content can go into another card. */
function arrange({ old, isArea, repeats, canMove }) {
  const others = clock.plan?.cards.filter((card) => card !== old && mayShare(card)) ?? [];
  const cards = canMove ? others : [];
  const sharing = cards.map((card) => [card.name, t("share.with", { title: titleOf(card) })]);
  if (clock.plan) offer(field("share"), [["", t("share.none")], ...sharing]);
  const isPart = isArea || Boolean(field("share").value);
  const modes = ["always", "for", ...(isPart ? [] : ["weekly", "date"])];
  const stays = old && !field("share").value;
  const kept = stays ? [["keep", t("when.keep", { timing: timingWords(old) })]] : [];
  const modeWords = (mode) => t(isPart && mode === "always" ? "when.shared" : `when.${mode}`);
  offer(field("when"), [...kept, ...modes.map((mode) => [mode, modeWords(mode)])]);
  offer(field("rect"), [
    ["", t(stays ? "unchanged" : "value.auto")],
    ...PLACES.map((place) => [place, t(`place.${place}`)]),
  ]);
  offer(field("every"), [
    ["", t(stays ? "unchanged" : "value.auto")],
    ...INTERVALS.map((every) => [every, t(`every.${every}`)]),
  ]);
  const when = field("when").value;
  const shown = {
    share: cards.length > 0,
    rect: isPart,
    length: when === "for",
    days: when === "weekly",
    date: when === "date",
    hours: when === "weekly" || when === "date",
    every: repeats,
    urgent: !isPart,
    name: !isPart && !old,
    when: true,
  };
  for (const part of form.querySelectorAll("[data-option]")) {
    const { option } = part.dataset;
    part.hidden = hasCards() ? !shown[option] : option !== "slot";
  }
  return isPart;
}

function during({ when, days, date, from, to }, object) {
  if (when === "weekly" && !days.length) object("days", "problem.days");
  if (when === "date" && !date) object("date", "problem.missing");
  const hours = from || to ? `${from || "00:00"}-${!to || to === "00:00" ? "24:00" : to}` : "";
  if (from && from === to) object("to", "problem.hours");
  const end = !to || to <= from ? "24:00" : to;
  const now = clock.plan?.at.slice(0, 16);
  if (when === "date" && date && `${date}T${end}` <= now) object("date", "problem.past");
  return `${when === "date" ? date : days.join(",")} ${hours}`.trim();
}

function timing(typed, isPart, object) {
  const cleared = { for: "none", during: isPart ? undefined : "none" };
  if (typed.when === "keep") return {};
  if (typed.when === "always") return cleared;
  if (typed.when !== "for") return { ...cleared, during: during(typed, object) };
  const seconds = Math.round(parseNumber(typed.length) * SECONDS[typed.unit]);
  if (!(seconds >= 1 && seconds <= 366 * SECONDS.d)) object("length", "problem.length");
  return { ...cleared, for: `${seconds}s` };
}

/** Gives `{timing, share, rect, name, slot}`. `timing` is arguments of `show`. */
export function readOptions(context, problems) {
  const isPart = arrange(context);
  const typed = typedOptions();
  if (!hasCards()) return { slot: typed.slot ? Number(typed.slot) : undefined };
  const object = (path, key) => problems.push({ path, key });
  const name = isPart || context.old ? "" : typed.name.trim();
  // A card is listed a moment before the run that sends it ends.
  if (cardNamed(name) && !context.isSending) object("name", "problem.taken");
  const every = (context.repeats && typed.every) || undefined;
  const urgent = isPart ? undefined : Boolean(typed.urgent);
  return {
    timing: { ...timing(typed, isPart, object), every, urgent },
    share: typed.share,
    rect: (isPart && typed.rect) || undefined,
    name,
  };
}

export function startOptions() {
  const days = DAYS.map((day) => choice("days", day, false, text(`day.${day}`)));
  days.forEach((label) => (label.firstChild.type = "checkbox"));
  $("days").append(...days);
  form.addEventListener("submit", (event) => event.preventDefault());
}
