// The link to the cohort's page that led here. Anyone can write an address, so only a relative path is followed.

function showWayBack(address) {
  const cohort = address.get("cohort"), isRelative = cohort && !URL.canParse(cohort) && !/^[\0- ]*[/\\#]/.test(cohort);
  byId("way-back").hidden = !isRelative;
  if (!isRelative) return;
  setText("whose", document.querySelector("h1").textContent);
  byId("to-cohort").href = cohort.includes("#") ? cohort : cohort + fragment({ at: address.get("at") || address.get("call") });
}
