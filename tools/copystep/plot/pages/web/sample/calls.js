// The calls: their table, the chosen one's evidence, and the steps from one to the next.

class Calls {
  constructor({ table, evidence }, view, address, answers) {
    Object.assign(this, { evidence, view, address });
    if (!table) return;
    const { type, left, right, quality } = view.calls;
    byId("filters").querySelector("[name=quality]").hidden = quality.every((value) => value === null);
    this.table = new Table(table, address, {
      keep: (row, own) => [type[row], ""].includes(own.value("type")) && right[row] - left[row] >= Number(own.value("size"))
        && quality[row] >= Number(own.value("quality")) && (!own.value("in-view") || view.holds(row)),
      search: (text) => answers.filter(text),
      link: (row) => address.with(this.choice(row)),
    });
    byId("stepping").hidden = false;
    byId("previous").onclick = () => this.step(-1);
    byId("next").onclick = () => this.step(1);
  }

  // While the table follows the view, the view stays, or choosing a row would take the others away.
  choice(row) {
    return { at: this.address.get("in-view") ? this.view.locus : "", call: this.view.calls.key[row] };
  }

  // Onwards in the table's order, also from a call that the filters hide.
  step(direction) {
    const order = this.table.sorted(), matching = new Set(this.table.rows);
    if (direction < 0) order.reverse();
    const after = order.indexOf(this.view.chosen) + 1, row = [...order.slice(after), ...order.slice(0, after)].find((row) => matching.has(row));
    this.address.go(this.choice(row));
  }

  show() {
    const { table, evidence, view, address } = this, row = view.chosen;
    if (!table) return;
    const place = table.rows.indexOf(row) + 1, filter = table.filterText();
    setText("step", `${place ? `${commas(place)} of ${commas(table.rows.length)}` : counted(table.rows.length, "call")}${filter && `, filtered by ${filter}`}`);
    byId("previous").disabled = byId("next").disabled = !table.rows.length;
    table.mark(row);
    byId("evidence").hidden = row === null;
    if (row === null) return;
    setText("headline", evidence.headline[row]);
    Object.assign(byId("close-up"), { href: address.with({ at: "" }), hidden: !address.get("at") });
    const parts = evidence.parts.filter(([, texts]) => texts[row]);
    byId("evidence").querySelector("dl").replaceChildren(...parts.flatMap(([title, texts]) => [element("dt", title), definition(texts[row])]));
  }
}

// The list of a chromosome's genes would push all else off the screen, so it is folded.
function definition(text) {
  const node = element("dd", text), names = text.split(", ");
  if (names.length <= 40) return node;
  const fold = element("details", text);
  fold.prepend(element("summary", `${names.slice(0, 5).join(", ")} and ${commas(names.length - 5)} more`));
  node.replaceChildren(fold);
  return node;
}
