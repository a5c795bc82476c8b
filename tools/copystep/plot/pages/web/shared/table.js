// Makes the page's main table sort, filter and download. Each named control of #filters is a part of the address.

const FIRST_ROWS = 200;

class Table {
  // keep(row, table): whether a row passes the page's own controls.
  // search(text): what the page makes of the filter's text: { keep, note, ifNone }. With no `keep`, the words in view are searched.
  // link(row): where a row leads, if anywhere.
  constructor(content, address, { keep = () => true, search = () => null, link = () => null } = {}) {
    Object.assign(this, content, { address, keep, search, link, limit: FIRST_ROWS });
    this.controls = [...byId("filters").querySelectorAll("[name]")];
    this.heads = [...byId("heads").cells];
    for (const head of this.heads) {
      const title = head.textContent, button = element("button", title);
      button.onclick = () => address.amend({ sort: address.get("sort") === title ? `-${title}` : title });
      head.replaceChildren(button, element("span", title, "printed")); // a button is not repeated on later sheets
    }
    byId("filters").hidden = false;
    byId("filters").oninput = ({ target }) => address.amend({ [target.name]: target.type === "checkbox" && !target.checked ? "" : target.value });
    byId("download").onclick = () => this.download();
    byId("show-all").onclick = () => this.showUpTo(Infinity);
    byId("rows").onclick = ({ target }) => {
      if (!target.closest("a") && getSelection().isCollapsed) target.closest("tr")?.querySelector("a")?.click();
    };
    addEventListener("beforeprint", () => this.showUpTo(Infinity));
    address.follow(() => this.update());
  }

  column(title) {
    return this.columns.find((column) => column.title === title);
  }

  // What a control holds. A menu holds nothing if the address asks for what it does not offer.
  value(name) {
    const control = this.controls.find((control) => control.name === name);
    return !control || control.hidden || (control.type === "checkbox" && !control.checked) ? "" : control.value.trim();
  }

  // Sets `rows`, the matching ones in order, which are both shown and downloaded.
  update() {
    for (const control of this.controls) {
      const wanted = this.address.get(control.name);
      if (control.type === "checkbox") control.checked = Boolean(wanted);
      else if (control.value !== wanted) control.value = wanted;
      if (control.selectedIndex < 0) control.selectedIndex = 0;
    }
    const text = this.value("filter"), found = text ? this.search(text) : null, keep = found?.keep ?? this.wordsInView(text);
    this.rows = this.sorted().filter((row) => this.keep(row, this) && keep(row));
    setText("filter-note", found?.note ?? (this.rows.length ? "" : (found?.ifNone ?? "")));
    this.draw();
  }

  wordsInView(text) {
    const words = text.toLowerCase().split(/\s+/).filter(Boolean);
    const columns = this.columns.filter((_, index) => !this.heads[index].matches(".number"));
    return (row) => words.every((word) => columns.some(({ texts }) => texts[row].toLowerCase().includes(word)));
  }

  sorted() {
    const wanted = this.address.get("sort"), sign = wanted.startsWith("-") ? -1 : 1, column = this.column(wanted.replace(/^-/, ""));
    for (const [index, head] of this.heads.entries()) head.ariaSort = this.columns[index] !== column ? null : sign > 0 ? "ascending" : "descending";
    const rows = range(0, this.lines.length);
    if (!column) return rows;
    const { keys, texts } = column, collator = new Intl.Collator("en", { numeric: true });
    const missing = (row) => (keys ? keys[row] === null : texts[row] === "–");
    const compare = (a, b) => (keys ? keys[a] - keys[b] : collator.compare(texts[a], texts[b]));
    return rows.sort((a, b) => missing(a) - missing(b) || sign * compare(a, b));
  }

  draw() {
    const rows = this.rows.slice(0, this.limit), body = byId("rows").tBodies[0];
    // The same rows keep their elements, and so the focus.
    if (rows.join() !== this.drawn) body.replaceChildren(...rows.map((row) => this.line(row)));
    this.drawn = rows.join();
    for (const link of body.querySelectorAll("a")) link.href = this.link(Number(link.closest("tr").dataset.row));
    const filter = this.filterText(), cut = rows.length < this.rows.length ? ` The first ${commas(rows.length)} are shown.` : "";
    const count = `${commas(this.rows.length)} of ${commas(this.lines.length)} rows${filter && `, filtered by ${filter}`}.${cut}`;
    setText("row-count", count);
    setText("printed-count", count);
    setText("show-all", `Show all ${commas(this.rows.length)}`);
    byId("show-all").hidden = !cut;
    this.mark(this.marked);
  }

  line(row) {
    const line = element("tr");
    line.append(...this.columns.map(({ texts }, index) => element("td", texts[row], this.heads[index].className)));
    if (this.link(row)) line.cells[0].replaceChildren(element("a", this.columns[0].texts[row]));
    line.dataset.row = row;
    return line;
  }

  filterText() {
    const words = (control) => control.selectedOptions?.[0].text ?? (control.type === "checkbox" ? control.labels[0].textContent.trim() : `“${control.value.trim()}”`);
    return this.controls.filter(({ name }) => this.value(name)).map(words).join(", ");
  }

  mark(row) {
    this.marked = row;
    for (const line of byId("rows").tBodies[0].rows) line.ariaCurrent = Number(line.dataset.row) === row ? "true" : null;
  }

  showUpTo(limit) {
    this.limit = limit;
    this.draw();
  }

  download() {
    const text = [this.header, ...this.rows.map((row) => this.lines[row]), ""].join("\n");
    const href = URL.createObjectURL(new Blob([text], { type: "text/tab-separated-values" }));
    Object.assign(element("a"), { href, download: this.fileName }).click();
  }
}
