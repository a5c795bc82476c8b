// The page's state, kept in the fragment of its address so that links, Back, Forward and Reload work.
// Controls only ever change the address, and whatever is shown follows it.

class Address extends EventTarget {
  constructor() {
    super();
    addEventListener("hashchange", () => this.changed());
  }

  get(name) {
    return new URLSearchParams(location.hash.slice(1)).get(name) ?? "";
  }

  // The fragment after some changes, for a link. An empty value removes its name.
  with(changes) {
    return fragment({ ...Object.fromEntries(new URLSearchParams(location.hash.slice(1))), ...changes });
  }

  // A step that Back undoes.
  go(changes) {
    if (this.with(changes) !== this.with({})) history.pushState(null, "", this.with(changes));
    this.changed();
  }

  // A small change, such as a typed letter, that is no step of its own.
  amend(changes) {
    history.replaceState(null, "", this.with(changes));
    this.changed();
  }

  // Runs `show` now, and after every change.
  follow(show) {
    this.addEventListener("change", show);
    show();
  }

  changed() {
    this.dispatchEvent(new Event("change"));
  }
}

function fragment(values) {
  return `#${new URLSearchParams(Object.entries(values).filter(([, value]) => value))}`.replaceAll("%3A", ":");
}
