// Searches the index beside the page. An entry must have every word, and titles count most.

/** @typedef {{ kind: string, title: string, url: string, text: string }} Entry */

{
  const MOST_SHOWN = 50;
  const form = /** @type {HTMLFormElement} */ (document.querySelector("form.search"));
  const field = /** @type {HTMLInputElement} */ (document.getElementById("q"));
  const status = /** @type {HTMLElement} */ (document.getElementById("status"));
  const list = /** @type {HTMLElement} */ (document.getElementById("found"));

  /** @type {(tag: string, ...children: (Node | string)[]) => HTMLElement} */
  const element = (tag, ...children) => {
    const made = document.createElement(tag);
    made.append(...children);
    return made;
  };

  /** @type {(entry: Entry, word: RegExp) => HTMLElement} */
  const result = ({ kind, title, url, text }, word) => {
    const link = element("a", title);
    link.setAttribute("href", form.dataset.root + url);
    const found = word.exec(text);
    const [start, end] = found ? [found.index, found.index + found[0].length] : [0, 0];
    const before = start > 70 ? text.slice(start - 70, start).replace(/^\S*\s/, "…") : text.slice(0, start);
    const after = text.length > end + 130 ? text.slice(end, end + 130).replace(/\s\S*$/, "…") : text.slice(end);
    return element("li", element("small", kind), link, element("p", before, element("mark", text.slice(start, end)), after));
  };

  /** @param {Entry[]} entries */
  const search = (entries) => {
    const typed = field.value.trim();
    history.replaceState(null, "", typed ? `?q=${encodeURIComponent(typed)}` : location.pathname);
    const words = typed.split(/\s+/).map((word) => new RegExp(word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "i"));
    const found = typed ? entries.filter(({ title, text }) => words.every((word) => word.test(title) || word.test(text))) : [];
    const inTitle = (/** @type {Entry} */ entry) => words.filter((word) => word.test(entry.title)).length;
    found.sort((a, b) => inTitle(b) - inTitle(a));
    list.replaceChildren(...found.slice(0, MOST_SHOWN).map((entry) => result(entry, words[0] ?? /$^/)));
    const count = found.length > MOST_SHOWN ? `The first ${MOST_SHOWN} of ${found.length}` : found.length || "No";
    status.textContent = typed ? `${count} result${found.length === 1 ? "" : "s"}.` : "";
  };

  form.hidden = false;
  form.addEventListener("submit", (event) => event.preventDefault());
  field.value = new URLSearchParams(location.search).get("q") ?? "";
  field.focus();
  status.textContent = "Loading…";
  fetch(`${form.dataset.root}search/index.json`)
    .then((response) => /** @type {Promise<Entry[]>} */ (response.json()))
    .then((entries) => {
      field.addEventListener("input", () => search(entries));
      search(entries);
    })
    .catch(() => (status.textContent = "The index could not be loaded."));
}
