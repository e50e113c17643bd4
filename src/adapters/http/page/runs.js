// Whatever needs the radio is a run on the server. The page follows runs, and shows how each ended.
//
// A record is `{key, id, own, clock, action, state}` and what the server has said since. `state` is
// busy, done, stopped or failed. Records outlast a reload, and a failure stays until dismissed.

import { ask, call, isSilence } from "./api.js";
import { clock, clockName, notify, onChange, refresh } from "./clock.js";
import { disable, pause, recall, remember } from "./dom.js";

/** For this long after a press nothing else can be pressed, so a double tap acts once. */
const SETTLE_MS = 700;
const POLL_MS = 400;
const RETRY_MS = 1500;
const LINGER_MS = 6000;

export let records = recall("runs") ?? [];
/** The ids of all runs that have had a record. */
const followed = new Set(records.map(({ id }) => id));

const listeners = [];
/** Tells `listener(record)` of each run that is over, also if it began before a reload. */
export const onEnd = (listener) => listeners.push(listener);

/** Whether this page has something under way on the chosen clock. */
const isBusy = () =>
  records.some(({ own, state, device }) => own && state === "busy" && device === clock.device);

export const mayAct = () => clock.online && Boolean(clock.status) && !isBusy();

function changed(record, news) {
  Object.assign(record, news);
  followed.add(record.id);
  remember(
    "runs",
    records.filter(({ own, state }) => own && ["busy", "failed"].includes(state)),
  );
  notify();
}

export function dismiss(record) {
  records = records.filter((other) => other !== record);
  changed(record);
}

export const stop = (record) => record.settled && changed(record, { stopping: true });

/** Polls until the run is over. A server that is away is waited for, since it remembers runs. */
async function follow(record) {
  for (;;) {
    const paced = pause(POLL_MS);
    const tool = record.stopping ? "stop_run" : "get_run_status";
    const reply = await ask(tool, { run_id: record.id, wait: POLL_MS / 1000 });
    const { state, phase, progress } = reply.data ?? {};
    const lost = isSilence(reply);
    if (!lost && !["queued", "running"].includes(state)) return reply;
    changed(record, lost ? { phase: "lost" } : { phase, progress });
    await (lost ? pause(RETRY_MS) : paced);
  }
}

/** `reply` is of the run, or of a call that ended before it became one. */
function outcome(record, reply) {
  const { state, result } = reply.data ?? {};
  // After a restart the server knows how a run ended, but not its result.
  const data = result?.data ?? (state ? {} : (reply.data ?? {}));
  const { warnings = [], report = [], reason, local_time, tz } = data;
  const isSaved = (warning) => warning.startsWith("The change is saved");
  const isFinding = (warning) => report.some(({ message }) => warning.endsWith(message));
  const remarks = warnings.filter((warning) => !isSaved(warning) && !isFinding(warning));
  if (reply.ok) return { state: "done", remarks, reason, time: local_time, tz };
  if (state === "stopped" && (record.stopping || !record.own)) return { state };
  const failed = (error) => ({ state: "failed", remarks, error });
  if (state === "stopped" || /restart/.test(reply.error.message))
    return failed({ code: "CUT_SHORT" });
  if (!state && (record.id || isSilence(reply))) return failed({ code: "UNKNOWN" });
  return { ...failed(reply.error), saved: data.saved || warnings.some(isSaved) };
}

async function attend(record, starting) {
  const settling = pause(SETTLE_MS).then(() => changed(record, { settled: true }));
  let reply = await starting;
  if (reply?.data?.run_id) changed(record, { id: reply.data.run_id });
  if (record.id) reply = await follow(record);
  await Promise.all([refresh(), settling]);
  const unknown = { state: "failed", error: { code: "UNKNOWN" } };
  Object.assign(record, reply ? outcome(record, reply) : unknown);
  listeners.forEach((listener) => listener(record));
  changed(record);
  const isNews = record.own || (record.state === "failed" && record.error.code !== "UNKNOWN");
  if (!isNews) dismiss(record);
  else if (record.state !== "failed" && !record.remarks?.length) {
    setTimeout(() => dismiss(record), LINGER_MS);
  }
  return record;
}

function add(fields) {
  const record = { key: Math.random(), device: clock.device, clock: clockName(), ...fields };
  records.push(record);
  changed(record, { state: "busy" });
  return record;
}

/** Shows that a call which is no run has failed. */
export function fail(action, reply) {
  const error = isSilence(reply) ? { code: "UNKNOWN" } : reply.error;
  changed(add({ own: true, action }), { state: "failed", settled: true, error });
}

/** Calls a tool for the chosen clock, and gives its record once it is over. `action` names its
 * words, and `key` is the record's. */
export async function act(action, tool, args = {}, key = Math.random()) {
  if (!mayAct()) return undefined;
  records = records.filter(({ state }) => ["busy", "failed"].includes(state));
  const starting = call(tool, { ...args, device: clock.device, block: false });
  return attend(add({ own: true, action, key }), starting);
}

/** Runs that an agent or another page has started are shown too. */
function adopt() {
  // One of them may be our own, whose id has not arrived yet.
  if (records.some(({ state, id }) => state === "busy" && !id)) return;
  for (const { run_id: id, phase, progress } of clock.overview?.runs ?? []) {
    if (!followed.has(id)) attend(add({ id, phase, progress, action: "other" }));
  }
}

export function startRuns() {
  for (const record of records) if (record.state === "busy") attend(record);
  onChange(adopt);
  onChange(() => document.querySelectorAll("button.acts").forEach((b) => disable(b, !mayAct())));
}
