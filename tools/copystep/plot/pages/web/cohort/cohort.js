// Wires a cohort's page. The address holds the place (at), the chosen sample, and its chosen change (call) or cell.

const LEAST_MARGIN = 50_000;

class CohortPage {
  constructor(table, places, findings) {
    Object.assign(this, { places, findings, axis: places.axis, address: new Address(), heatmap: new Heatmap(findings, places.axis) });
    const { address } = this, map = byId("map"), ask = (at) => address.go({ at, call: "", cell: "" });
    byId("explorer").hidden = false;
    byId("show-picture").checked = !findings.hasCalls;
    byId("ask").onsubmit = (event) => (event.preventDefault(), ask(byId("at").value.trim()));
    byId("whole").onclick = () => ask("");
    map.onclick = (event) => this.click(this.heatmap.under(event), ask);
    map.ondblclick = () => this.open();
    map.onkeydown = (event) => this.press(event);
    map.onmousemove = (event) => {
      const { sample, change } = this.heatmap.under(event);
      map.title = [sample?.name, change?.text].filter(Boolean).join(" – ");
    };
    addEventListener("resize", () => this.update());
    for (const link of document.querySelectorAll("a[href^='#at=']")) link.addEventListener("click", () => byId("ask").scrollIntoView());
    this.showLegend();
    address.follow(() => this.update());
    new Table(table, address, { search: (text) => this.search(text), link: (row) => this.rowLink(row) });
    if (this.at || this.sample) byId("ask").scrollIntoView();
  }

  showLegend() {
    const { kinds, sayings, samples, note, back } = this.findings, ranks = new Set(sayings.map(([rank]) => rank));
    const entries = [...kinds.filter((_, rank) => ranks.has(rank)), { colour: NOT_MEASURED, name: "Not measured, or failed" }];
    for (const { colour, name } of entries) byId("legend").appendChild(element("li")).append(swatch(colour), name);
    if (samples.some(({ deNovo }) => deNovo.length)) byId("legend").append(element("li", "◯ De novo"));
    byId("legend").append(element("li", "On top: how many samples have a gain (+) or a loss (−)"));
    setText("map-note", `${back && "Enter, a double click or a click on a sample's name opens its report there."} ${note}`);
  }

  // Nobody is measured at a place that lies outside what was analysed, so only the reason is said.
  find(text) {
    const place = this.places.find(text);
    if (place.reason) return { sentence: place.reason, isPlace: Boolean(place.kind) };
    const { findings } = this, namesakes = this.places.namesakes(place);
    if (namesakes.length < 2) {
      const answers = findings.at(place), name = place.kind === "chromosome" && place.name.length < 3 ? `Chromosome ${place.name}` : place.name;
      return { place, answers, sentence: tally(name, answers, findings), isPlace: true };
    }
    // Of several genes with one name, each sample's worst answer counts, and says where it is.
    const each = namesakes.map((own) => {
      const where = `at ${this.axis.chrom[own.contig]}:${commas(own.start + 1)}`;
      return findings.at(own).map((answer) => ({ ...answer, remarks: [where, ...answer.remarks] }));
    });
    const answers = findings.samples.map(({ row }) => gravest(each.map((own) => own[row]), findings.phrases));
    return { place, answers, sentence: tally(`${place.name} (${namesakes.length} places have this name)`, answers, findings), isPlace: true };
  }

  // The table's filter takes a place too. A sample's own name always finds it.
  search(text) {
    const { answers, sentence, isPlace } = this.find(text), isNamed = (row) => this.findings.samples[row].name === text;
    if (!isPlace) return { ifNone: sentence };
    return { keep: (row) => isNamed(row) || (answers && groupOf(answers[row]) === "changed"), note: sentence };
  }

  link(sample, at, change) {
    const call = change?.isCall ? this.axis.locus(change.left, change.right) : "";
    const cohort = this.findings.back + this.address.with({ sample: sample.name, call });
    return sample.report && sample.report + fragment({ at, call, cohort });
  }

  rowLink(row) {
    const filter = this.address.get("filter").trim();
    if (filter !== this.filtered?.text) this.filtered = { text: filter, ...(filter && this.find(filter)) };
    const [at, answers] = this.filtered.place ? [filter, this.filtered.answers] : [this.place && this.at, this.answers];
    return this.link(this.findings.samples[row], at, answers?.[row].change);
  }

  update() {
    const { address, findings, axis, heatmap } = this, at = address.get("at"), isNew = at !== this.at;
    if (isNew) {
      const { place, answers, sentence = "" } = at ? this.find(at) : {};
      Object.assign(this, { at, place, answers });
      byId("at").value = at;
      setText("sentence", sentence);
      byId("own-bins").hidden = place?.kind !== "gene";
      showGroups(answers ?? [], findings, ({ sample, change }) => this.link(sample, at, change));
    }
    if (isNew || heatmap.width !== byId("map").clientWidth) heatmap.arrange(this.rows(), this.view());
    const sample = (this.sample = findings.samples.find(({ name }) => name === address.get("sample")));
    const key = address.get("call") || address.get("cell"), cell = key && this.places.find(key), focus = cell && !cell.reason ? cell : undefined;
    this.change = address.get("call") && focus && sample?.stretches.find((own) => findings.isChange(own) && own.left === focus.left && own.right === focus.right);
    heatmap.draw(this.place, sample, focus);
    this.showChosen(focus);
  }

  // Families stay together; otherwise the changed samples come first.
  rows() {
    const { samples, order, phrases } = this.findings;
    if (!this.answers || samples.some(({ role }) => role)) return order.map((row) => samples[row]);
    return worstFirst(this.answers, phrases).map(({ sample }) => sample);
  }

  view() {
    const { place, axis } = this;
    if (!place) return { left: 0, right: axis.length };
    const margin = Math.max(place.kind === "gene" ? 2 * (place.right - place.left) : (place.right - place.left) / 4, LEAST_MARGIN);
    const first = axis.contigAt(place.left + 0.5), last = axis.contigAt(place.right - 0.5);
    return { left: Math.max(place.left - margin, axis.left[first]), right: Math.min(place.right + margin, axis.right[last]) };
  }

  showChosen(focus) {
    const { sample, change, place, axis, findings } = this;
    if (!sample) return byId("chosen").replaceChildren();
    const answer = focus ? { remarks: [], ...findings.answer(sample, focus) } : this.answers?.[sample.row];
    const isAtPlace = place && (!focus || (focus.left < place.right && focus.right > place.left));
    const href = this.link(sample, isAtPlace ? this.at : focus && axis.locus(focus.left, focus.right), change || answer?.change);
    const count = sample.stretches.filter(findings.isChange).length, where = focus ? axis.describe(focus.left, focus.right) : place?.name;
    const otherwise = sample.failed ? "Failed quality control" : counted(count, "change");
    const text = change ? `${change.text}: ${lengthText(change.right - change.left)} at ${where}` : answer ? `${where}: ${answerText(answer)}` : otherwise;
    byId("chosen").replaceChildren(element("strong", sample.name), ` – ${text}. `, href && linked("Open its report", href));
  }

  click({ sample, position, change }, ask) {
    const { axis, heatmap } = this;
    if (!sample) return position !== undefined && ask(axis.chrom[axis.contigAt(position)]);
    const contig = axis.contigAt(position), reach = heatmap.perPixel;
    const cell = position === undefined || change ? "" : axis.locus(Math.max(position - reach, axis.left[contig]), Math.min(position + reach, axis.right[contig]));
    this.address.go({ sample: sample.name, call: change && axis.locus(change.left, change.right), cell });
    if (position === undefined) this.open();
  }

  press(event) {
    const { samples, view, rowHeight } = this.heatmap, { sample, change, address, axis } = this;
    const down = { ArrowUp: -1, ArrowDown: 1 }[event.key], across = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (event.key === "Enter") this.open();
    if (event.key === "Escape") address.amend({ sample: "", call: "", cell: "" });
    if (!(down || across) || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    const stepped = (items, item, step) => items[items.includes(item) ? clamp(items.indexOf(item) + step, 0, items.length - 1) : 0];
    if (down || !sample) address.amend({ sample: stepped(samples, sample, down).name, call: "", cell: "" });
    else {
      const next = stepped(sample.stretches.filter((own) => this.findings.isChange(own) && own.left < view.right && own.right > view.left), change, across);
      if (next) address.amend({ call: axis.locus(next.left, next.right), cell: "" });
    }
    const y = byId("map").getBoundingClientRect().top + this.heatmap.y(this.sample);
    scrollBy(0, y - clamp(y, rowHeight, innerHeight - rowHeight - 2 * byId("chosen").offsetHeight));
  }

  open() {
    byId("chosen").querySelector("a")?.click();
  }
}

Promise.all(["table", "places", "cohort"].map((name) => unpack(name).json())).then(([table, places, cohort]) => {
  window.cohortPage = new CohortPage(table, new Places(places), new Findings(cohort));
  document.body.classList.add("interactive");
});
