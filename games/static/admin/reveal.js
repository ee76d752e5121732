// Each look at live fleets has an audit entry, so Back and Forward must not bring this page back.
const gamePage = document.currentScript.dataset.gamePage;
history.replaceState(null, "", gamePage);
addEventListener("pagehide", () => document.getElementById("content").replaceChildren());
addEventListener("pageshow", (event) => event.persisted && location.replace(gamePage));
