/** One HTML file, with no script and nothing to fetch. */
import { html, Markup } from "./markup.js";
import styles from "./report.css?raw";

/** A report: the texts of its files by their names, and what is printed. */
export interface Report {
  files: Record<string, string>;
  warnings: string[];
  /** Each has a heading, then a row for each cell. */
  tables: string[][][];
  footnote?: string;
}

export function plainTable(head: string[], rows: (string | Markup)[][]): Markup {
  return html`<div class="table"><table>
    <thead><tr>${head.map((name) => html`<th>${name}</th>`)}</tr></thead>
    <tbody>${rows.map((cells) => html`<tr>${cells.map((cell) => html`<td>${cell}</td>`)}</tr>\n`)}</tbody>
  </table></div>`;
}

export function htmlDocument(title: string, scope: string, warnings: string[], body: Markup): string {
  return html`<!doctype html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
  <title>${title}</title>
  <style>${new Markup(styles)}</style>
</head>
<body>
  <h1>${title}</h1>
  <p class="note">${scope}</p>
  ${warnings.length > 0 && html`<ul class="warnings">${warnings.map((warning) => html`<li>${warning}</li>`)}</ul>`}
  ${body}
</body>
</html>
`.text;
}
