// The numbers under the picture.

import { html, type TemplateResult } from "lit";
import type { ReadoutView, TableView } from "./views";

export function renderReadouts(readouts: ReadoutView[]): TemplateResult {
  return html`<ul class="readouts">
    ${readouts
      .filter((readout) => readout.isShown)
      .map(
        ({ id, label, help, text }) => html`<li class="explained" tabindex="0" aria-describedby="help-${id}">
          <span class="label">${label}</span> <span class="value">${text}</span>
          <span class="help" id="help-${id}" role="tooltip">${help}</span>
        </li>`,
      )}
  </ul>`;
}

export function renderTable({ title, headings, rows }: TableView): TemplateResult {
  return html`<div class="listing" tabindex="0" role="region" aria-label=${title}><table>
    <thead><tr>${headings.map((heading) => html`<th scope="col">${heading}</th>`)}</tr></thead>
    <tbody>${rows.map(([name, ...cells]) => html`<tr><th scope="row">${name}</th>${cells.map((cell) => html`<td>${cell}</td>`)}</tr>`)}</tbody>
  </table></div>`;
}
