import { isManaged } from "../api/account.js";
import { refreshInbox } from "../api/inbox.js";
import { site } from "../api/site.js";
import { openTable } from "../api/tables.js";
import { whileVisible } from "../api/time.js";
import { nextUp } from "../clubs/next-up.js";
import { company } from "../people/company.js";
import { awaitsMe, isSlow } from "../rules/game.js";
import { placed } from "../rules/layout.js";
import { boardOf, placeOf, rowsOf } from "../rules/squares.js";
import { myGames, takeSeat } from "../shell/seat.js";
import { upcomingGames } from "../shell/staff-news.js";
import { unseenEndings } from "../shell/unseen-endings.js";
import { BoardView } from "../ui/board.js";
import { button, linkButton } from "../ui/controls.js";
import { h, redrawer, set } from "../ui/dom.js";
import { gameRow } from "../ui/lists.js";
import { report } from "../ui/messages.js";
import { timeLeft } from "../ui/words.js";

const MINUTE_MILLISECONDS = 60_000;

const waysToPlay = ({ guests }) => [
  [
    "#/new?opponent=player",
    "Play a friend",
    `Open a table and send them the link.${guests === "on" ? " Neither of you needs an account." : ""}`,
  ],
  ["#/ranked", "Play for a rating", "Meet an opponent of your own strength, and climb the leaderboard."],
  ["#/tournaments", "Join a tournament", "Or organise your own, for a club, a class or a fleet of bots."],
  ["#/how-to-play", "Learn the ropes", "The rules in two minutes, and where to aim first."],
];

export async function homeScreen({ signal }) {
  const [club] = await Promise.all([nextUp(signal), refreshInbox()]);
  if (club && isManaged()) return [club, unseenEndings(signal)];
  return [
    club,
    h(
      "div",
      { class: "hero" },
      h(
        "div",
        null,
        h("h1", { "data-title": "" }, "Hide your fleet. ", h("em", null, "Find theirs.")),
        h("p", null, "A wide stretch of open sea, and somewhere out there an enemy who is looking for you."),
        h(
          "div",
          { class: "actions" },
          button("Play the computer", () => takeSeat(() => openTable({})), { class: "primary big" }),
          linkButton("Choose the rules", "#/new", "big"),
        ),
      ),
      illustration(),
    ),
    carryOn(signal),
    upcomingGames(signal),
    unseenEndings(signal),
    h(
      "ul",
      { class: "ways" },
      waysToPlay(site.value).map(([href, title, text]) =>
        h("li", { class: "card" }, h("h2", null, h("a", { href }, title)), h("p", null, text)),
      ),
    ),
    company(signal),
  ];
}

function carryOn(signal) {
  const list = h("ul", { class: "games" });
  const section = h("section", null, h("h2", null, "Carry on"), list);
  const redraw = redrawer(list);
  const outlook = (game) => isSlow(game) && [game.plan, game.deadline && timeLeft(game.deadline)];

  function draw() {
    const games = myGames.value;
    set(section, { hidden: !games.length });
    redraw(
      games.map((game) => [game.id, game.status, awaitsMe(game), outlook(game)]),
      () => games.map((game) => gameRow(game)),
    );
  }

  myGames.watch(draw, signal);
  whileVisible(MINUTE_MILLISECONDS, signal, draw).catch(report);
  return section;
}

// The shots of the front page's picture, which belongs to no ruleset. Marks are as in a game's `waters`.
const PICTURE = [
  ".......o..",
  "..........",
  "o.........",
  "...o.o..x.",
  "....o...x.",
  "....##....",
  "......o...",
  "...o.....o",
  "..........",
  ".o..o.....",
];
const MARKS = { o: "miss", x: "hit", "#": "sunk" };

function illustration() {
  const board = boardOf(PICTURE);
  const ship = (name, length, start, direction, sunk) =>
    placed(board, { name, length, direction, sunk }, placeOf(start));
  const marks = rowsOf(board).flatMap((squares, row) =>
    squares.map((square, column) => [square, MARKS[PICTURE[row][column]]]),
  );
  const view = new BoardView(board, "A battle under way");
  view.draw({
    ships: [
      ship("carrier", 5, "B2", "across"),
      ship("battleship", 4, "I3", "down"),
      ship("cruiser", 3, "B5", "down"),
      ship("submarine", 3, "F9", "across"),
      ship("destroyer", 2, "E6", "across", true),
    ],
    marks: new Map(marks),
    latest: ["I5"],
  });
  return h("div", { class: "illustration", inert: true }, view.element);
}
