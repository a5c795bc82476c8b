// Makes a sample's page follow its address: `at` is the place in view, and `call` the chosen call.

async function start() {
  const [content, bins] = await Promise.all([unpack("content").json(), unpackBins()]);
  const address = new Address(), places = new Places(content.places), view = new GenomeView(content.view, places, bins);
  const answers = new Answers(content, view);
  byId("viewer").hidden = false;
  byId("failed").hidden = !content.hasFailed;
  document.body.classList.add("interactive");

  // The view moves first, since the table may show only the calls in it.
  let place;
  address.follow(() => (place = moveView(view, address.get("at"), address.get("call"))));
  const calls = new Calls(content, view, address, answers), link = (row) => address.with(calls.choice(row));
  address.follow(() => {
    calls.show();
    answers.show(place, link);
    byId("locus").value = address.get("at");
    for (const anchor of document.querySelectorAll("[data-call]")) anchor.href = address.with({ at: "", call: view.calls.key[anchor.dataset.call] });
    showWayBack(address);
  });
  steer(view, address, calls);

  byId("go").onsubmit = (event) => {
    event.preventDefault();
    const at = byId("locus").value.trim(), found = at && places.find(at);
    if (found.reason) answers.show(found);
    else if (found) address.go({ at, call: "" });
  };
  byId("locus").oninput = () => answers.show(place, link);

  // A link within the page also brings the view, and the keyboard, to where it leads.
  document.addEventListener("click", (event) => {
    const anchor = event.target.closest("a[href^='#']");
    if (!anchor || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    address.go({ at: "", call: "", ...Object.fromEntries(new URLSearchParams(anchor.hash.slice(1))) });
    reveal();
  });
  if (byId("viewer").matches(".zoomed") && performance.getEntriesByType("navigation")[0].type === "navigate") reveal();
}

// Returns the place that `at` names, if any.
function moveView(view, at, call) {
  const place = at ? view.places.find(at) : null, { key, left, right } = view.calls, row = key.indexOf(call.replaceAll(",", ""));
  if (place && !place.reason) view[place.rows ? "moveAround" : "moveTo"](place.left, place.right);
  else if (row >= 0) view.moveAround(left[row], right[row]);
  else view.moveTo(0, view.axis.length);
  if (place?.rows) view.sought = place.name;
  view.chosen = row >= 0 && view.holds(row) ? row : null;
  view.draw();
  byId("viewer").classList.toggle("zoomed", Boolean(at || call));
  return call && row < 0 && !place?.reason ? { reason: `This report has no call at ${call}.` } : place;
}

function reveal() {
  byId("plots").focus({ preventScroll: true });
  byId("viewer").scrollIntoView();
}

start();
