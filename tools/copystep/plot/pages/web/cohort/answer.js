// Says who has a change at a place: a sentence, and the samples behind each of its counts.

const GROUPS = { changed: "Changed", unclear: "Unclear", partly: "Not judged in every exon", unmeasured: "Not measured", failed: "Failed quality control", normal: "No change" };
const MOST_UNFOLDED = 8;

const groupOf = ({ kind }) => (kind in GROUPS ? kind : "changed");
const answerText = ({ text, remarks }) => [text, ...remarks].join("; ");

function tally(place, answers, phrases) {
  const byKind = Map.groupBy(answers, ({ kind }) => kind), name = place.kind === "chromosome" && place.name.length < 3 ? `Chromosome ${place.name}` : place.name;
  const parts = Object.entries(phrases).filter(([kind]) => byKind.has(kind)).map(([kind, phrase]) => {
    const own = byKind.get(kind), partly = own.filter(({ isPart }) => isPart).length;
    return phrase.replace("{}", commas(own.length)) + (partly ? ` (${commas(partly)} only in part)` : "");
  });
  return `${name}: of ${counted(answers.length, "sample")}, ${parts.join("; ")}.`;
}

function worstFirst(answers, phrases) {
  const kinds = Object.keys(phrases);
  return answers.toSorted((a, b) => kinds.indexOf(a.kind) - kinds.indexOf(b.kind) || (b.share || 0) - (a.share || 0));
}

function swatch(colour) {
  const box = element("span", "", "swatch");
  box.style.background = colour;
  return box;
}

// A link if there is an address, and else plain text.
function linked(text, href) {
  return href ? Object.assign(element("a", text), { href }) : element("strong", text);
}

function showGroups(answers, findings, linkOf) {
  const byGroup = Map.groupBy(worstFirst(answers, findings.phrases), groupOf);
  byId("groups").replaceChildren(...Object.entries(GROUPS).filter(([group]) => byGroup.has(group)).map(([group, title]) => {
    const own = byGroup.get(group), box = element("details"), list = element("ul");
    box.dataset.group = group;
    box.open = group === "changed" || (group !== "normal" && own.length <= MOST_UNFOLDED);
    Object.assign(list, { tabIndex: 0, ariaLabel: title });
    for (const answer of own) {
      const { name, role } = answer.sample, colour = findings.kinds.find(({ kind }) => kind === answer.kind)?.colour ?? NOT_MEASURED;
      list.appendChild(element("li")).append(swatch(colour), linked(name, linkOf(answer)), `${role && ` (${role})`} – ${answerText(answer)}`);
    }
    box.append(element("summary", `${title}: ${commas(own.length)}`), list);
    return box;
  }));
}
