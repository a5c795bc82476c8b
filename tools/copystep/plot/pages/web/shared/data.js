// Unpacks what page.py packed, and holds small helpers.
"use strict";

const byId = (id) => document.getElementById(id);
const commas = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 }).format;
const counted = (count, noun) => `${commas(count)} ${noun}${count === 1 ? "" : "s"}`;
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const range = (first, after) => Array.from({ length: Math.max(after - first, 0) }, (_, i) => first + i);

function element(tag, text = "", className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

// Unchanged text is left alone, or a screen reader would say it again.
function setText(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

function lengthText(bases) {
  const [unit, size] = [["Gb", 1e9], ["Mb", 1e6], ["kb", 1e3]].find(([, size]) => bases >= size) ?? ["bp", 1];
  return `${Number((bases / size).toPrecision(3))} ${unit}`;
}

// The number of sorted values that are at most `limit`.
function countUpTo(values, limit) {
  let low = 0, high = values.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (values[middle] <= limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

function unpack(name) {
  const bytes = Uint8Array.fromBase64(byId(`packed-${name}`).textContent);
  return new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("deflate")));
}
