// Moves the view by button, key, mouse and finger. A plain wheel and an upright swipe are left to scroll the page.

const SHORTEST_DRAG = 5, SETTLE_MILLISECONDS = 150;
const BUTTON_OF_KEY = { ArrowLeft: "pan-left", ArrowRight: "pan-right", "+": "zoom-in", "=": "zoom-in", "-": "zoom-out", 0: "whole", n: "next", p: "previous" };

function steer(view, address, calls) {
  const plots = byId("plots"), shareAt = ({ clientX }) => (clientX - plots.getBoundingClientRect().left - LEFT) / view.width;
  let recorded, timer, drag;

  // A run of moves is one step for Back.
  const record = () => {
    const changes = { at: view.locus, ...(!view.holds(view.chosen) && { call: "" }) };
    address[address.get("at") === recorded ? "amend" : "go"](changes);
    recorded = changes.at;
  };
  // Browsers limit how often the address may change, so it waits for the end of a gesture.
  const drawAndSettle = () => {
    view.draw();
    clearTimeout(timer);
    timer = setTimeout(record, SETTLE_MILLISECONDS);
  };
  address.addEventListener("change", () => clearTimeout(timer));

  const moves = { "zoom-in": () => view.zoom(1 / 3), "zoom-out": () => view.zoom(3), "pan-left": () => view.pan(-0.5), "pan-right": () => view.pan(0.5) };
  for (const [id, move] of Object.entries(moves)) {
    byId(id).onclick = () => {
      move();
      record();
    };
  }
  byId("whole").onclick = () => address.go({ at: "", call: "" });

  plots.onkeydown = (event) => {
    const id = BUTTON_OF_KEY[event.key];
    if (!id || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    if (!event.repeat) byId(id).click();
    else if (moves[id]) {
      moves[id]();
      drawAndSettle();
    }
  };

  // A pinch on a touchpad comes as the wheel with Ctrl.
  plots.addEventListener("wheel", (event) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    view.zoom(2 ** (clamp(event.deltaY, -50, 50) / 100), clamp(shareAt(event), 0, 1));
    drawAndSettle();
  }, { passive: false });

  plots.onpointerdown = (event) => {
    drag = event.isPrimary && event.button === 0 ? { x: event.clientX, hasMoved: false } : null;
    plots.setPointerCapture(event.pointerId);
  };
  plots.onpointermove = ({ clientX }) => {
    if (!drag || (!drag.hasMoved && Math.abs(clientX - drag.x) < SHORTEST_DRAG)) return;
    view.pan((drag.x - clientX) / view.width);
    drag = { x: clientX, hasMoved: true };
    view.draw();
  };
  plots.onpointerup = plots.onpointercancel = (event) => {
    if (drag?.hasMoved) record();
    else if (drag && event.type === "pointerup") open(view.from + clamp(shareAt(event), 0, 1) * (view.to - view.from));
    drag = null;
  };

  function open(x) {
    const { axis } = view, row = view.callAt(x), contig = axis.contigAt(x);
    if (row !== undefined) address.go(calls.choice(row));
    else if (view.from < axis.left[contig] || view.to > axis.right[contig]) address.go({ at: axis.chrom[contig], call: "" });
  }
}
