// The API's values in plain words. One that is not known here is shown as it came, tidied.

import { secondsUntil } from "../api/time.js";
import { playerAt } from "../rules/game.js";

export const spaced = (value) => value.replaceAll("_", " ");
const capital = (text) => text[0].toUpperCase() + text.slice(1);
export const count = (number, noun) => `${number.toLocaleString("en-GB")} ${noun}${number === 1 ? "" : "s"}`;
export const signed = (number) => (Number(number) < 0 ? `−${String(number).slice(1)}` : `+${number}`);
export const percent = (share) => `${Math.round(share * 100)}%`;
export const listed = (parts) => new Intl.ListFormat("en-GB").format(parts);
export const day = (time) => new Date(time).toLocaleDateString(undefined, { dateStyle: "medium" });
export const moment = (time) =>
  new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

/** In the largest unit of which there are two or more. */
export function duration(seconds) {
  const units = [
    ["day", 86_400],
    ["hour", 3600],
    ["minute", 60],
  ];
  const [unit, length] = units.find(([, size]) => seconds >= 2 * size) ?? ["second", 1];
  return count(Math.max(1, Math.round(seconds / length)), unit);
}

/** As `[number, unit]` pairs: days and hours, or hours and minutes. They are rounded down, to be safe. */
export function longUnits(seconds) {
  const minutes = Math.max(0, Math.floor(seconds / 60));
  const units = [
    [Math.floor(minutes / 1440), "day"],
    [Math.floor(minutes / 60) % 24, "hour"],
    [minutes % 60, "minute"],
  ];
  return (minutes >= 1440 ? units.slice(0, 2) : units.slice(1)).filter(([number]) => number > 0);
}

/** "2 days and 5 hours" */
export const timeLeft = (deadline) =>
  listed(longUnits(secondsUntil(deadline)).map((part) => count(...part))) || "under a minute";

const LABELS = {
  sonneborn_berger: "Sonneborn–Berger",
  ten_ship: "Ten ships",
  custom: "House rules",
  alternate: "Turn passes",
  fire_again: "Fire again",
};

export const label = (value) => LABELS[value] ?? capital(spaced(value));

/**
 * A ship's name is a player's own text, so it is never looked up as a value of the API.
 * @type {(name: string) => string}
 */
export const shipLabel = (name) => capital(spaced(name));

export const invitedOf = (game) => game.invite_name ?? game.invite;

export function nameOf(game, seat) {
  const player = playerAt(game, seat);
  if (!player) return invitedOf(game) ?? "Your opponent";
  if (player.username) return player.name ?? player.username;
  if (player.kind === "computer") return "Computer";
  const name = player.kind === "guest" ? "Guest" : "Former player";
  const twins = game.you === null && playerAt(game, 1 - seat)?.kind === player.kind;
  return twins ? `${name} ${seat + 1}` : name;
}

/** As the subject of a sentence. */
export const who = (game, seat) => (seat === game.you ? "You" : nameOf(game, seat));

export const whose = (game, seat) => (seat === game.you ? "Your" : `${nameOf(game, seat)}’s`);

/** What a shot did, without its subject: "sank the destroyer at B7". */
function deedOf(game, shot) {
  if (!shot.ship && shot.ship_name) return `hit ${woundsOf(game, [shot])[0]}`;
  if (!shot.ship) return shot.result === "hit" ? `hit ${shot.square}` : `missed at ${shot.square}`;
  return `sank ${ownerOf(game, shot)} ${spaced(shot.ship.name)} at ${shot.square}`;
}

const ownerOf = (game, shot) => (game.you === 1 - shot.seat ? "your" : "the");

/**
 * Hits that gave a name, by ship: "the cruiser at A1 and B1".
 * @param {object} game
 * @param {object[]} hits Of one player's.
 * @returns {string[]}
 */
export function woundsOf(game, hits) {
  return [...new Set(hits.map((hit) => hit.ship_name))].map((name) => {
    const squares = hits.filter((hit) => hit.ship_name === name).map(({ square }) => square);
    return `${ownerOf(game, hits[0])} ${spaced(name)} at ${listed(squares)}`;
  });
}

const MOST_SQUARES_NAMED = 3;

/** Some shots of one player's: "You hit A1 and B1, sank the cruiser at C1, and missed at H9." */
export function tellRun(game, run, mostNamed = MOST_SQUARES_NAMED) {
  const squares = (wanted) => run.filter(({ result }) => result === wanted).map(({ square }) => square);
  const [hits, misses] = [squares("hit"), squares("miss")];
  const often = ({ length }) => length > mostNamed && `${length} times`;
  const sinkings = run.filter(({ ship }) => ship);
  const wounds = woundsOf(
    game,
    run.filter((shot) => shot.ship_name && !shot.ship),
  );
  const deeds = [
    ...wounds.map((wound) => `hit ${wound}`),
    hits.length > 0 && !wounds.length && `hit ${often(hits) || listed(hits)}`,
    sinkings.length === 1 && deedOf(game, sinkings[0]),
    sinkings.length > 1 && `sank ${ownerOf(game, run[0])} ${listed(kindsOf(sinkings))}`,
    misses.length > 0 && `missed ${often(misses) || `at ${listed(misses)}`}`,
  ].filter(Boolean);
  const last = deeds.pop();
  return `${who(game, run[0].seat)} ${[...deeds, deeds.length ? `and ${last}` : last].join(", ")}.`;
}

/** "carrier", "2 submarines" */
function kindsOf(sinkings) {
  const names = sinkings.map(({ ship }) => spaced(ship.name));
  return [...new Set(names)].map((name) => {
    const { length } = names.filter((other) => other === name);
    return length > 1 ? count(length, name) : name;
  });
}

export function tellShot(game, shot) {
  return `${who(game, shot.seat)} ${deedOf(game, shot)}${shot.automatic ? " with an automatic shot" : ""}.`;
}

export function outcomeOf(game) {
  const { winner, nobody_moved: nobodyMoved } = game.result;
  if (winner === null || nobodyMoved) return "No contest";
  if (game.you === null) return `${nameOf(game, winner)} won`;
  return winner === game.you ? "You won" : "You lost";
}

/** A game from a list has no `shots`. */
export function reasonOf(game) {
  const { winner, reason } = game.result;
  const loser = winner === null ? null : who(game, 1 - winner);
  const shots = game.shots?.filter((shot) => shot.seat === winner).length;
  const sentences = {
    sunk: () => `${who(game, winner)} sank the whole fleet${shots ? ` in ${count(shots, "shot")}` : ""}.`,
    left: () => `${loser} left the game.`,
    timeout: () => `${loser} ran out of time twice in a row.`,
    disconnected: () => `${loser} lost the connection and did not come back in time.`,
    adjudicated: () => "The staff decided this game.",
    cancelled: () => "The table was closed before the game began.",
    declined: () => `The challenge was declined${game.decline_reason ? `: “${game.decline_reason}”` : "."}`,
    expired: () => "Nothing happened here for too long, so the table closed.",
    staff: () => "The staff called this game off.",
  };
  const first = game.result.corrected_from;
  if (first && first.winner !== winner) {
    const was = first.winner === null ? "nobody had won" : `the win went to ${nameOf(game, first.winner)}`;
    return `The staff corrected the result. At the time, ${was}.`;
  }
  if (game.result.nobody_moved) return "Neither player made a move, so it is nobody’s win.";
  // An organiser who cancels, or removes a player, ends games in the ways that the staff do.
  if (game.tournament && reason === "staff") return "The organiser or the staff called this game off.";
  if (game.tournament && reason === "adjudicated")
    return "A player was taken out of the tournament, or the staff decided this game.";
  return sentences[reason]?.() ?? `The game ended: ${spaced(reason)}.`;
}
