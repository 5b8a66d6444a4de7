// Lets a reader sort a table by any of its columns.

{
  /**
   * The number that a cell starts with, as in "−$1,200.50", or NaN.
   * @param {string} text
   */
  const numberIn = (text) => parseFloat(text.replace("−", "-").replace(/[$,]/g, ""));
  const collator = new Intl.Collator("en", { numeric: true });

  for (const table of /** @type {NodeListOf<HTMLTableElement>} */ (document.querySelectorAll("table.sortable"))) {
    const [body, headings] = [table.tBodies[0], [...table.querySelectorAll("thead th")]];
    if (!body || body.rows.length < 4) continue;
    table.classList.add("sorts");
    headings.forEach((heading, column) => {
      const button = document.createElement("button");
      button.textContent = heading.textContent;
      heading.replaceChildren(button);
      button.addEventListener("click", () => {
        const rows = [...body.rows].map((row) => {
          const text = row.cells[column]?.textContent?.trim() ?? "";
          return { row, text, number: numberIn(text) };
        });
        // Figures start from the largest, and words from A. A cell with no figure comes last.
        const isNumeric = column > 0 && rows.some(({ number }) => !isNaN(number));
        const was = heading.getAttribute("aria-sort");
        const sign = (was ? was === "ascending" : isNumeric) ? -1 : 1;
        rows.sort((a, b) =>
          isNumeric ? Number(isNaN(a.number)) - Number(isNaN(b.number)) || sign * (a.number - b.number) : sign * collator.compare(a.text, b.text),
        );
        headings.forEach((other) => other.removeAttribute("aria-sort"));
        heading.setAttribute("aria-sort", sign < 0 ? "descending" : "ascending");
        body.append(...rows.map(({ row }) => row));
      });
    });
  }
}
