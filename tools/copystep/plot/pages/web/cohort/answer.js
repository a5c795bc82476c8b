// Says who has a change at a place: a sentence, and the samples behind each of its counts.

const GROUPS = { changed: "Changed", unclear: "Unclear", partly: "Not judged in every exon", unmeasured: "Not measured", failed: "Failed quality control", normal: "No change" };
const MOST_UNFOLDED = 8;

const groupOf = ({ kind }) => (kind in GROUPS ? kind : "changed");
const answerText = ({ text, remarks }) => [text, ...remarks].join("; ");

function tally(name, answers, { phrases, inPart }) {
  const parts = Object.entries(phrases).flatMap(([kind, phrase]) => [false, true].flatMap((isPart) => {
    const count = answers.filter((own) => own.kind === kind && Boolean(own.isPart) === isPart).length;
    return count ? [(isPart ? inPart : "") + phrase.replace("{}", commas(count))] : [];
  }));
  return `${name}: of ${counted(answers.length, "sample")}, ${parts.join("; ")}.`;
}

function worstFirst(answers, phrases) {
  const kinds = Object.keys(phrases);
  return answers.toSorted((a, b) => kinds.indexOf(a.kind) - kinds.indexOf(b.kind) || (b.share || 0) - (a.share || 0));
}

// A change outweighs a doubt, a doubt outweighs no change, and that outweighs a place that was not measured.
function gravest(answers, phrases) {
  const ranked = worstFirst(answers, phrases);
  return ranked.find(({ kind }) => kind !== "normal" && kind !== "unmeasured") ?? ranked[0];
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
