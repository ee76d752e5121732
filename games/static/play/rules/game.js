// What can be told from a game: the API's snapshot, with the `shots` and `salts` that the client adds.

export const playerAt = (game, seat) => game.players.find((player) => player.seat === seat);

export const isMyTurn = (game) => game.turn !== null && game.turn.seat === game.you && !game.paused;

export const isPlaying = (game) => game.you !== null && !game.result;

export const mustPlace = (game) => game.status === "placing" && playerAt(game, game.you)?.ready === false;

export const paceOf = (timer) => (["daily", "three_days"].includes(timer) ? "slow" : "live");

/** A tournament has `options` too. */
export const isSlow = ({ options }) => paceOf(options.timer) === "slow";

/** Whether its players have to stay at it, or lose within minutes. */
export const isTimed = (game) => game.options.timer !== "off" && !isSlow(game);

export const hasFiredAt = (game, square) =>
  game.shots.some((shot) => shot.seat === game.you && shot.square === square);

/** Whether it is up to that seat to fire, or to declare ready. */
export const awaits = (game, seat) =>
  !game.paused &&
  (game.turn?.seat === seat || (game.status === "placing" && playerAt(game, seat)?.ready === false));

export const awaitsMe = (game) => awaits(game, game.you);

const dueAt = (game) => (game.deadline ? Date.parse(game.deadline) : Number.MAX_SAFE_INTEGER);

/** For sorting: the games that wait for the viewer, by their deadlines, and then the rest, newest first. */
export const byUrgency = (a, b) =>
  awaitsMe(b) - awaitsMe(a) ||
  (awaitsMe(a) && dueAt(a) - dueAt(b)) ||
  Date.parse(b.created_at) - Date.parse(a.created_at);

/** The viewer's seat and then the other. A spectator looks on from seat 0. */
export const seatsFrom = (game) => (game.you === 1 ? [1, 0] : [0, 1]);
