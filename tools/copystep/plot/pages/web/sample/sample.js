// Links the genome view, the table of calls and the evidence for the chosen one.

function evidenceRows(call, cells) {
  const known = (name) => call[name] !== undefined && !["NA", "."].includes(call[name]);
  const say = (name, words) => (known(name) ? [words(call[name])] : []);
  const end = (side, first) =>
    say(`${side}_low`, (low) => {
      const high = call[`${side}_high`];
      if (low === high && !(call.split_reads > 0)) return `${side} to the nearest bin`;
      return low === high ? `${side} exact` : `${side} between ${commas(+low + first)} and ${commas(+high + first)}`;
    });
  const list = (name) => say(name, (names) => names.replaceAll(",", ", "));
  return Object.entries({
    "Copy number": [
      ...say("copy_number", String),
      ...say("normal_copy_number", (copies) => `where ${copies} is normal`),
      ...(call.copy_number < 2 ? [] : say("minor_copy_number", (copies) => `with ${copies} of the rarer allele`)),
      ...(call.cell_fraction < 0.995 ? [`in ${Math.round(100 * call.cell_fraction)}% of ${cells}`] : []),
    ],
    Origin: say("origin", String),
    Depth: [
      ...say("log2", (log2) => `log2 ratio ${Number(log2).toFixed(2)}`),
      ...say("bins", (bins) => `over ${commas(bins)} ${bins === "1" ? "bin" : "bins"}`),
      ...say("z", (z) => `z = ${Number(z).toFixed(1)}`),
    ],
    Junction: [...say("split_reads", (reads) => `split reads: ${reads}`), ...say("pairs", (pairs) => `read pairs: ${pairs}`)],
    Quality: say("quality", (quality) => `${Math.round(quality)} on the Phred scale`),
    Ends: [...end("start", 1), ...end("end", 0)],
    ISCN: say("iscn", String),
    Genes: list("genes"),
    "Known regions": list("known_regions"),
  }).filter(([, parts]) => parts.length);
}

function showEvidence(table, row, cells) {
  const [region, type, size] = table.columns.map(({ texts }) => texts[row]);
  const rows = evidenceRows(Object.fromEntries(table.header.split("\t").map((name, i) => [name, table.lines[row].split("\t")[i]])), cells);
  document.querySelector("#evidence h3").textContent = `${type} of ${size} at ${region}`;
  document.querySelector("#evidence dl").replaceChildren(...rows.flatMap(([title, parts]) => [element("dt", title), element("dd", parts.join(", "))]));
  byId("evidence").hidden = false;
}

function goTo(view, text) {
  const place = view.places.find(text);
  if (!place.reason) view[place.rows ? "showAround" : "show"](place.left, place.right);
  byId("message").textContent = place.reason ?? "";
}

async function start() {
  const [content, bins] = await Promise.all([unpack("content").json(), unpackBins()]);
  let table = null;
  const choose = (row) => {
    view.marked = row;
    view.showAround(view.calls.left[row], view.calls.right[row]);
    table.mark(row);
    showEvidence(table, row, content.cells);
    byId("genome").scrollIntoView({ block: "nearest" });
  };
  const inViewOnly = () => table?.value("in-view");
  byId("viewer").hidden = false;
  const places = new Places(content.places), address = new Address();
  const view = new GenomeView({ ...content.view, places, axis: places.axis }, bins, { chosen: choose, moved: () => inViewOnly() && table.update() });
  if (bins.merged > 1) byId("merged").textContent = `To keep this file small, bins away from calls are merged in groups of ${bins.merged}.`;
  if (content.table) {
    const keep = (row) => !inViewOnly() || (view.calls.right[row] > view.from && view.calls.left[row] < view.to);
    table = new Table(content.table, address, { keep });
    byId("rows").onclick = ({ target }) => target.closest("[data-row]") && choose(Number(target.closest("tr").dataset.row));
  }
  for (const link of document.querySelectorAll("[data-call]")) link.onclick = () => choose(Number(link.dataset.call));
  for (const [id, step] of [["previous", -1], ["next", 1]]) {
    byId(id).onclick = () => {
      const rows = table.rows;
      if (rows.length) choose(rows.at((rows.indexOf(view.marked) + step) % rows.length));
    };
  }
  byId("go").onsubmit = (event) => {
    event.preventDefault();
    if (byId("locus").value.trim()) goTo(view, byId("locus").value.trim());
  };
  byId("zoom-in").onclick = () => view.zoom(1 / 3);
  byId("zoom-out").onclick = () => view.zoom(3);
  byId("pan-left").onclick = () => view.zoom(1, -0.5);
  byId("pan-right").onclick = () => view.zoom(1, 0.5);
  byId("whole").onclick = () => view.show(0, view.axis.length);
  addEventListener("resize", () => view.refresh());
  addEventListener("beforeprint", () => document.querySelectorAll("details").forEach((fold) => (fold.open = true)));

  await view.mount();
  window.genomeView = view;
  document.body.classList.add("interactive");
}

start();
