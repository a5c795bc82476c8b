// Makes the page's table sort, filter and download. Text only ever reaches the page as textContent.

const FIRST_ROWS = 200;

class Table {
  // `keep` says whether a row passes a filter of the caller's; `choose` makes rows selectable.
  constructor(content, { keep = () => true, choose = null } = {}) {
    Object.assign(this, content, { keep, choose, order: range(0, content.lines.length), limit: FIRST_ROWS });
    this.heads = [...byId("rows").tHead.rows[0].cells];
    this.heads.forEach((head, index) => {
      head.replaceChildren(element("button", head.textContent));
      head.onclick = () => this.sort(index);
    });
    this.menus = [...document.querySelectorAll("#filters select")].filter((menu) => {
      menu.hidden = !this.column(menu.dataset.column);
      return !menu.hidden;
    });
    byId("filters").hidden = false;
    byId("filters").oninput = () => this.draw();
    byId("download").onclick = () => this.download();
    byId("show-all").onclick = () => this.showAll();
    addEventListener("beforeprint", () => this.showAll());
    this.draw();
  }

  column(title) {
    return this.columns.find((column) => column.title === title);
  }

  sort(index) {
    const sign = this.heads[index].ariaSort === "ascending" ? -1 : 1;
    this.heads.forEach((head) => (head.ariaSort = null));
    this.heads[index].ariaSort = sign > 0 ? "ascending" : "descending";
    const { keys, texts } = this.columns[index];
    const collator = new Intl.Collator("en", { numeric: true });
    const missing = (row) => (keys ? keys[row] === null : texts[row] === "–");
    const compare = (a, b) => (keys ? keys[a] - keys[b] : collator.compare(texts[a], texts[b]));
    this.order.sort((a, b) => missing(a) - missing(b) || sign * compare(a, b) || a - b);
    this.draw();
  }

  matching() {
    const words = byId("filter").value.toLowerCase().split(/\s+/).filter(Boolean);
    const textOf = (row) => [this.lines[row], ...this.columns.map(({ texts }) => texts[row])].join("\t").toLowerCase();
    const passes = (menu, row) => {
      const { keys, texts } = this.column(menu.dataset.column);
      return !menu.value || (keys ? keys[row] >= Number(menu.value) : texts[row] === menu.value);
    };
    return this.order.filter(
      (row) => this.keep(row) && this.menus.every((menu) => passes(menu, row)) && words.every((word) => textOf(row).includes(word)),
    );
  }

  draw() {
    const rows = this.matching(), body = document.createElement("tbody");
    for (const row of rows.slice(0, this.limit)) {
      const line = body.appendChild(document.createElement("tr"));
      line.append(...this.columns.map(({ texts }, index) => element("td", texts[row], this.heads[index].className)));
      line.dataset.row = row;
      if (this.choose) {
        line.tabIndex = 0;
        line.onclick = () => this.choose(row);
        line.onkeydown = (event) => event.key === "Enter" && this.choose(row);
      }
    }
    byId("rows").tBodies[0].replaceWith(body);
    byId("row-count").textContent = `Showing ${commas(Math.min(rows.length, this.limit))} of ${commas(this.lines.length)} rows.`;
    byId("show-all").textContent = `Show all ${commas(rows.length)}`;
    byId("show-all").hidden = rows.length <= this.limit;
    this.mark(this.marked);
  }

  mark(row) {
    this.marked = row;
    for (const line of byId("rows").tBodies[0].rows) line.ariaCurrent = Number(line.dataset.row) === row ? "true" : null;
  }

  showAll() {
    this.limit = Infinity;
    this.draw();
  }

  // The row as it is downloaded, by column name.
  fields(row) {
    const cells = this.lines[row].split("\t");
    return Object.fromEntries(this.header.split("\t").map((name, index) => [name, cells[index]]));
  }

  download() {
    const text = [this.header, ...this.matching().map((row) => this.lines[row]), ""].join("\n");
    const href = URL.createObjectURL(new Blob([text], { type: "text/tab-separated-values" }));
    Object.assign(element("a"), { href, download: this.fileName }).click();
  }
}
