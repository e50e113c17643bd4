// Shows the draft's preview and problems, and sends it. Send works only while the preview on the
// stage is the draft's own, and sends the draft as it was at the press.

import { clock, notify } from "./clock.js";
import { question } from "./dialogs.js";
import { $, disable, isDisabled } from "./dom.js";
import { SOURCES } from "./kinds.js";
import { t } from "./language.js";
import { mark } from "./marks.js";
import { culprit, failure, findings, note } from "./notes.js";
import { preview } from "./preview.js";
import { previewCall, sendCall } from "./request.js";
import { act, mayAct } from "./runs.js";
import { showOnStage } from "./stage.js";
import { tab } from "./tabs.js";

const TYPING_MS = 120;
/** Each preview of a source is a request to somebody else's server. */
const TYPING_A_SOURCE_MS = 700;

/** The draft whose preview is on the stage, with `isSecret`; or nothing. */
let ready = null;

const isPassword = (warning) => warning.includes("gives away a password");

/** The older tools name a field from their payload. */
const pathOf = (name) => (/^(payload|source)\b/.test(name) ? `content.${name}` : name);

/** A refusal as a problem with one of the fields. */
function refusal(error, name) {
  const path = culprit(error);
  if (!path) return undefined;
  if (path === "kept") return { path, key: "problem.changed" };
  if (/is missing|not empty|is empty/.test(error.message))
    return { path: pathOf(path), key: "problem.missing" };
  const key =
    SOURCES.includes(name) && path.startsWith("content") ? `problem.${name}` : "problem.refused";
  // A list of one calendar is named as the calendar itself.
  const field = name === "calendar" ? path.replace(/(\[\d+\])$/, "$1.url") : pathOf(path);
  return { path: field, key, detail: error.message.slice(path.length + 2) };
}

/** Content that was not touched is kept as it is, with its data and its page. */
function contentOf({ content, editing, options }) {
  const stays = editing && !editing.area && !options.share;
  const isSame = stays && JSON.stringify(content) === JSON.stringify(editing.content);
  return isSame ? { keep: true } : content;
}

function requestFor(draft) {
  const { content, example, editing, options, problems, name } = draft;
  const drawn = content ? (draft.preview ?? contentOf(draft)) : example;
  if (!drawn || !clock.status || problems.some(({ path }) => /^(content|photos)/.test(path)))
    return undefined;
  const asked = previewCall(drawn, editing, options);
  const depends = [
    clock.status.mono,
    clock.status.panel,
    clock.plan?.versions[options.share || editing?.name],
  ];
  const delay = SOURCES.includes(name) ? TYPING_A_SOURCE_MS : TYPING_MS;
  return { ...asked, depends, delay };
}

function notesFor(draft, reply) {
  const refused = reply?.error && refusal(reply.error, draft.name);
  const problems = [...draft.problems, refused].filter(Boolean);
  const lines = mark($("editor"), problems);
  const notes = problems.map(({ key, values, detail }, i) =>
    note("bad", lines[i] ?? t(key, values), detail),
  );
  if (reply?.error && !refused) notes.push(failure(reply.error));
  if (reply?.data?.place) notes.push(note("plain", t("found", { place: reply.data.place })));
  return [...notes, ...findings(draft.content && reply?.data?.report)];
}

/** A face is drawn by the clock itself, so it has no preview. */
const isFace = (reply) => culprit(reply?.error) === "preview";

function showDraft(draft, { reply, isFresh }, isDrawing) {
  const blank = isDrawing ? "blank.drawing" : isFace(reply) ? "blank.own" : "blank.preview";
  const notes = notesFor(draft, isFresh && !isFace(reply) ? reply : undefined);
  const state = { png: reply?.image?.base64, stale: !isFresh, blank: t(blank), notes };
  return showOnStage(draft.example && !draft.content ? "example" : "preview", state);
}

/** `draft` is what a form's `read` gives, with `form`, `name`, `editing`, `options` and `problems`. */
export async function offerToSend(draft) {
  const { content, problems, name, form, isLoading } = draft;
  const request = tab === "editor" ? requestFor(draft) : undefined;
  const drawn = preview(`${clock.device} ${name} ${Boolean(content)}`, request);
  const { reply, isFresh } = drawn;
  const isDrawing = request ? !isFresh : Boolean(isLoading && !problems.length);
  const isSeen = isFresh && (reply.ok || isFace(reply)) && content && !problems.length;
  const mine = (ready = isSeen
    ? { ...draft, isSecret: reply.data?.warnings?.some(isPassword) }
    : null);
  $("stage").ariaBusy = isDrawing;
  if (!mine || !mayAct()) disable($("send"), true);
  if (isFresh && culprit(reply.error) === "held" && form.forgetUploads) {
    form.forgetUploads();
    queueMicrotask(notify);
  } else if (tab === "editor") {
    await showDraft(draft, drawn, isDrawing);
    if (ready === mine) disable($("send"), !mine || !mayAct());
  }
}

async function send() {
  if (isDisabled($("send")) || !ready) return;
  const { editing, options, name, form, isSecret, markSent } = ready;
  const { tool, args } = sendCall(contentOf(ready), editing, options, name.split(".")[0]);
  const { device } = clock;
  if (isSecret && args.save !== false) {
    const answer = await question("password");
    if (!answer || device !== clock.device) return;
    args.save = answer === "other";
  }
  const record = await act("send", tool, args, markSent());
  if (culprit(record?.error) === "held") {
    form.forgetUploads?.();
    notify();
  }
}

export function startSending() {
  $("send").addEventListener("click", send);
}
