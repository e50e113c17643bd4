// Adding a card, or editing one: the draft, and which form shows it. `send` previews and sends it.
//
// A draft is `{kind, template, typed, options, sent}`, where `typed` has what is in each of its forms,
// and `sent` the key of the run that is sending a form. One for a card that exists also has
// `editing`: `{device, name, area, form, content}`.

import { ask, hasCards } from "./api.js";
import { clock, notify, onChange } from "./clock.js";
import { cardNamed, titleOf } from "./describe.js";
import { $, choice, icon, offer, recall, remember, update } from "./dom.js";
import { formFor, makeForm, SOURCES, templates } from "./kinds.js";
import { t, text, translateAll } from "./language.js";
import { fillOptions, optionsOf, readOptions, startOptions, typedOptions } from "./options.js";
import { onFiles } from "./photo.js";
import { fail, mayAct, onEnd, records } from "./runs.js";
import { offerToSend, startSending } from "./send.js";
import { openTab, tab } from "./tabs.js";

/** The new card's draft, and over it that of a card being edited. */
const drafts = recall("drafts") ?? [{ kind: "note", typed: {} }];
/** The forms that each draft has opened, which hold its files too. */
const opened = new WeakMap();

const draft = () => drafts.at(-1);
const formName = ({ editing, kind, template } = draft()) =>
  editing?.form ?? (kind === "template" ? `template.${template ?? templates[0].name}` : kind);

/** A browser writes its session to the disk. */
const withoutPasswords = (key, value) =>
  typeof value === "string" && (key === "password" || /WIFI:|"password"/i.test(value))
    ? undefined
    : value;

function currentForm() {
  if (!opened.has(draft())) opened.set(draft(), {});
  return (opened.get(draft())[formName()] ??= makeForm(formName(), draft().typed[formName()]));
}

function clear(own, name) {
  delete opened.get(own)?.[name];
  delete own.typed[name];
  delete own.sent?.[name];
}

function closeEdit() {
  if (!draft().editing) return;
  drafts.pop();
  fillOptions(draft().options);
}

export function add(kind = drafts[0].kind) {
  closeEdit();
  draft().kind = kind;
  openTab("editor");
}

export async function edit({ name }, area) {
  const { device } = clock;
  const reply = mayAct() && (await ask("get_card", { name, device }));
  if (reply && !reply.ok) fail("edit", reply);
  if (!reply?.ok || device !== clock.device || !cardNamed(name)) return;
  const part = reply.data.parts.find((each) => each.area === (area?.name ?? null));
  const [form, typed] = formFor(part?.content?.face ? null : part?.content);
  const { content } = makeForm(form, typed).read([]);
  closeEdit();
  drafts.push({
    typed: { [form]: typed },
    editing: { device, name, area: area?.name, form, content },
  });
  fillOptions(optionsOf(area ?? cardNamed(name)));
  openTab("editor");
}

/** The card or area being edited, as the plan has it now. */
function edited({ name, area }) {
  const card = cardNamed(name);
  return area ? card?.areas.find((each) => each.name === area) : card;
}

function showFrame(old) {
  const { editing, kind, template } = draft();
  update($("editor-title"), old && t("editing", { title: titleOf(old) }));
  $("editing").hidden = !editing;
  $("kinds").hidden = $("empty").hidden = Boolean(editing);
  $("templates").hidden = kind !== "template";
  offer(
    $("template"),
    templates.map(({ name }) => [name, t(`template.${name}`)]),
    template,
  );
  if (kind) $("kinds").querySelector(`[value=${kind}]`).checked = true;
  const { node } = currentForm();
  if (node.parentNode !== $("content")) $("content").replaceChildren(translateAll(node));
}

const rememberDrafts = () => remember("drafts", drafts, withoutPasswords);

/** Gives the key for the run that sends a form. */
function markSent(own, name) {
  own.sent = { ...own.sent, [name]: Math.random() };
  rememberDrafts();
  return own.sent[name];
}

/** A form that is changed while it is being sent is a new draft, which outlasts the send. */
function renderInput() {
  const own = draft();
  const state = (name) => JSON.stringify([own.typed[name], own.options]);
  const before = Object.keys(own.sent ?? {}).map((name) => [name, state(name)]);
  render();
  const changed = before.filter(([name, was]) => state(name) !== was);
  for (const [name] of changed) delete own.sent[name];
  if (changed.length) render();
}

/** Puts away the form that a run has saved. */
function finishSend({ key, state, saved, device }) {
  for (const own of drafts) {
    const name = Object.keys(own.sent ?? {}).find((each) => own.sent[each] === key);
    if (!name) continue;
    delete own.sent[name];
    if (state !== "done" && !saved) return;
    const isOpen = own === draft() && name === formName();
    if (own.editing && isOpen) closeEdit();
    else if (!own.editing && hasCards()) {
      clear(own, name);
      if (isOpen) fillOptions();
    }
    if (isOpen && tab === "editor" && device === clock.device && hasCards()) openTab("plan");
    return;
  }
}

function render() {
  const open = draft().editing;
  const isGone = open && (open.device !== clock.device || (clock.plan && !edited(open)));
  if (isGone) closeEdit();
  if (isGone && tab === "editor") return openTab("plan");
  const { editing } = draft();
  const old = editing && edited(editing);
  update($("tab-editor").lastChild, t(editing ? "tab.edit" : "tab.add"));
  showFrame(old);
  if (editing && !old) return offerToSend({ form: currentForm(), problems: [] });
  const [form, name, problems] = [currentForm(), formName(), []];
  const read = form.read(problems);
  const repeats = SOURCES.includes(name) || Array.isArray(read.content) || Boolean(old?.every);
  const isArea = Boolean(editing?.area);
  const isSending = records.some(
    ({ key, device }) => key === draft().sent?.[name] && device === clock.device,
  );
  const options = readOptions(
    { old, isArea, repeats, isSending, canMove: !isArea && name !== "kept" },
    problems,
  );
  draft().typed[name] = read.typed;
  draft().options = typedOptions();
  rememberDrafts();
  offerToSend({
    ...read,
    form,
    name,
    editing,
    options,
    problems,
    markSent: () => markSent(draft(), name),
  });
}

export function startEditor() {
  const kinds = ["note", "photo", ...(hasCards() ? SOURCES : []), "template"];
  if (!kinds.includes(drafts[0].kind)) drafts[0].kind = "note";
  $("kinds").append(
    ...kinds.map((kind) => choice("kind", kind, false, icon(kind), text(`kind.${kind}`))),
  );
  startOptions();
  fillOptions(draft().options);
  startSending();
  $("kinds").addEventListener("input", ({ target }) => (draft().kind = target.value));
  $("template").addEventListener("input", ({ target }) => (draft().template = target.value));
  $("editor").addEventListener("input", renderInput);
  $("empty").addEventListener("click", () => {
    clear(draft(), formName());
    render();
  });
  $("cancel").addEventListener("click", () => {
    closeEdit();
    openTab("plan");
  });
  onFiles((files) => {
    if (formName() !== "photo" || tab !== "editor") add("photo");
    currentForm().take(files);
  });
  onChange(render);
  onEnd(finishSend);
}
