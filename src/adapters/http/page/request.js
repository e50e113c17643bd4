// The call that a draft amounts to.

import { hasCards } from "./api.js";
import { clock } from "./clock.js";
import { freshName } from "./describe.js";
import { language } from "./language.js";

/** A preview saves nothing, so one set of names serves for all. */
const TRIAL = { card: freshName("trial"), area: freshName("trial"), beside: freshName("first") };

/** Under `--tools core`. Unless a slot is chosen, none is touched. */
function olderCall({ picture, markdown, template, payload, ...look }, slot) {
  if (picture) return { tool: "upload_image", args: { source: picture, ...look, slot } };
  const args = markdown
    ? { name: "markdown", payload: { text: markdown } }
    : { name: template, payload };
  return { tool: "render_template", args: { ...args, slot } };
}

function target(editing, { share, rect, name }, names) {
  if (share) {
    const { area, beside } = names;
    return { name: share, area, rect, beside, front: true, moves_from: editing?.name };
  }
  if (editing) return { name: editing.name, area: editing.area, rect, front: false };
  return { name: name || names.card, new: true };
}

export function previewCall(content, editing, options) {
  const { device } = clock;
  const { tool, args } = hasCards()
    ? {
        tool: "show",
        args: { content, lang: language, ...target(editing, { ...options, name: "" }, TRIAL) },
      }
    : olderCall(content);
  return { tool, args: { ...args, device } };
}

/** A new card gets a name that no other has, so it replaces nothing. */
export function sendCall(content, editing, options, kind) {
  if (!hasCards()) {
    const { tool, args } = olderCall(content, options.slot);
    return { tool, args: { ...args, save: options.slot !== undefined } };
  }
  const names = { card: freshName(kind), area: freshName(kind), beside: freshName("first") };
  return {
    tool: "show",
    args: { content, lang: language, ...target(editing, options, names), ...options.timing },
  };
}
