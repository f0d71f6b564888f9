import { html, type TemplateResult } from "lit";

const PATHS = {
  play: "M5 3l8 5-8 5z",
  pause: "M5 3v10M11 3v10",
  step: "M4 4l6 4-6 4zM12 4v8",
  rewind: "M12 4L6 8l6 4zM4 4v8",
  move: "M8 2v12M2 8h12M6 4l2-2 2 2M6 12l2 2 2-2M4 6L2 8l2 2M12 6l2 2-2 2",
  remove: "M4 4l8 8M12 4l-8 8",
  upload: "M8 11V3M5 6l3-3 3 3M3 11v2h10v-2",
};

export function icon(name: keyof typeof PATHS): TemplateResult {
  return html`<svg class="icon ${name}" viewBox="0 0 16 16" aria-hidden="true"><path d=${PATHS[name]}></path></svg>`;
}
