import { rulesets } from "../api/rulesets.js";
import { site } from "../api/site.js";
import { PRESETS } from "../rules/presets.js";
import { hasSalvos, shipsIn } from "../rules/turns.js";
import { linkButton } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { sizeOf, turnSentence } from "../ui/terms.js";
import { legend, roster } from "../ui/waters-panel.js";
import { count, label, listed } from "../ui/words.js";

const STEPS = [
  [
    "Hide",
    "Lay your ships across or down in your own waters, where your opponent cannot see them. Press Ready.",
  ],
  ["Hunt", "Take turns to fire at a square in the other’s waters. Each shot misses, hits, or sinks a ship."],
  ["Sink", "A ship goes down when all its squares are hit. Sink their last one before they sink yours."],
];

const TIPS = [
  "Search on a checkerboard. Any ship of two squares or more has to cross it, so half the sea can wait.",
  "Begin near the middle, where a long ship has the most ways to lie. The corners have the fewest.",
  "After a hit, try its four sides. After a second, follow the line, and remember its other end.",
  "Count the gaps. Once the small ships are down, skip any stretch too short for what is left.",
];

const TIPS_IF_TOUCHING = [
  "Two hits side by side may be two ships. If a sinking leaves a hit unexplained, go back to it.",
  "Keep your own ships apart, or the shots that finish one will stumble on the next.",
];

const TIPS_IF_APART = [
  "Never spend a shot on a shaded square. Sink long ships first: they clear the most water.",
  "Line your long ships along the edges. That leaves the widest sea for the small ones to be lost in.",
];

const TIPS_FOR_SALVOS = [
  "Spread a salvo while you search. Five shots in one patch may all ask the same question.",
  "Every ship that you sink takes a shot from your opponent, so finish the short ones first.",
];

const HOUSE_RULES = [
  "Choose House rules when you set up a game or a tournament. A board has 5 to 20 squares each way, and a fleet has up to 20 ships, with names of your own.",
  "A turn can have several shots, answered one by one or fired together. A hit can name the ship that it struck.",
  `You can start from how others play: ${listed(PRESETS.map(({ title }) => title))}.`,
  "On a large board, a tap zooms in if the squares are small. A tap then marks a square, and only Fire fires.",
];

const KEYS = [
  ["Arrow keys", "Move over a board"],
  ["Home, End", "Go to either end of the row"],
  ["Page Up, Down", "Go to either end of the column"],
  [
    "Enter or Space",
    "Fire, or mark a square of a salvo or a plan. While placing: select a ship, move it here, or turn it",
  ],
  ["Tab", "Go from the board to Fire salvo"],
  ["R", "Turn the selected ship, or the one that you are dragging"],
  ["Shift + arrow", "Slide the selected ship"],
  ["Esc", "Let go of the selected ship, or call off a drag"],
];

const bullets = (lines) =>
  h(
    "ul",
    { class: "bullets" },
    lines.map((line) => h("li", null, line)),
  );
const section = (title, ...content) => h("section", null, h("h2", null, title), content);

export function howToPlayScreen() {
  const all = [...rulesets.values()];
  return h(
    "div",
    { class: "page" },
    h(
      "div",
      { class: "heading" },
      h("h1", null, "How to play"),
      linkButton("Set up a game", "#/new", "primary"),
    ),
    h(
      "ol",
      { class: "ways" },
      STEPS.map(([title, text]) => h("li", { class: "card" }, h("h2", null, title), h("p", null, text))),
    ),
    section("Reading the board", legend({ touching: false, shots: "afloat", together: true })),
    section(
      "The rulesets",
      h("div", { class: "pair" }, all.map(rulesetCard)),
      h("p", null, "Where a turn has one shot, the table can choose whether a hit earns another."),
    ),
    section(
      "House rules",
      bullets(HOUSE_RULES),
      h("p", null, "Such games are never rated. ", h("a", { href: "/docs/" }, "The manual has the details.")),
    ),
    section("Tips for any game", bullets(TIPS)),
    section("The clock", bullets(clockRules(all[0].timers.normal))),
    section("Slow games", bullets(slowRules(site.value))),
    section(
      "Expert remembers you",
      h(
        "p",
        null,
        "The Expert computer learns from your ended games against it: where you put your ships, and where you fire ",
        "first. It knows a layout again even if you turn or mirror it. Shuffle, and it has nothing to go on. ",
        "The other levels remember nothing.",
      ),
    ),
    section(
      "By keyboard",
      h(
        "dl",
        { class: "keys" },
        KEYS.map(([key, effect]) => [h("dt", null, h("kbd", null, key)), h("dd", null, effect)]),
      ),
    ),
    section(
      "Fair play",
      h(
        "p",
        null,
        "Of the game in hand, the computer is told what you would be told, and no more. When a fleet is declared ready, the server ",
        "publishes a fingerprint of it. At the end your browser compares the revealed fleet with that fingerprint, ",
        "so you can see that no ship slipped away.",
      ),
    ),
  );
}

function rulesetCard(rules) {
  const squares = rules.ships.reduce((sum, kind) => sum + kind.count * kind.length, 0);
  const spacing = rules.touching
    ? "They may lie side by side, but not on top of each other."
    : "They keep a square of water between them, at the corners too.";
  const fleet = `${count(shipsIn(rules), "ship")} cover ${squares} squares of a board of ${sizeOf(rules.board)}.`;
  const turns = turnSentence(rules, rules.defaults.player.after_hit);
  const tips = rules.touching ? TIPS_IF_TOUCHING : TIPS_IF_APART;
  return h(
    "div",
    { class: "card" },
    h("h3", null, label(rules.name)),
    roster(rules),
    h("p", null, `${fleet} ${spacing} ${turns}`),
    rules.ranked ? bullets(tips) : h("p", null, "It is played for fun, with no rating."),
    hasSalvos(rules) && bullets(TIPS_FOR_SALVOS),
  );
}

function slowRules({ mail }) {
  return [
    "A slow game gives you a day, or three, to place and for each move. Close the page whenever you like. It is never rated.",
    "To need fewer visits, make a plan: mark up to 20 squares in order. Each time your turn comes, the next is fired at for you.",
    "A salvo takes as many squares from your plan as it has shots. If there are too few, the plan is dropped.",
    "A hit clears the rest of your plan, so that you choose what follows. Nobody else can see a plan.",
    `The front page lists the games that wait for you.${mail ? " Add a mail address in your settings to be told of them." : ""}`,
  ];
}

function clockRules({ place, shot, away }) {
  return [
    `The normal timer gives you ${place} seconds to place and ${shot} for each shot, or for a whole turn of several. Against the computer you can switch it off.`,
    "Run out of time, and the move is made for you: a random layout, or the shots that your turn had left. Twice in a row, and you lose.",
    `If you close the page or your connection drops in a timed game, you have ${away} seconds to return, or less if you run out of time twice first. A reload is safe.`,
  ];
}
