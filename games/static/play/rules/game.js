// A game is the API's snapshot with its `shots` and `salts` added. Events turn one game into the next.
// Its players' `waters`, `sunk` and `afloat` are not kept up: `waters.js` works them out from the shots.

export const playerAt = (game, seat) => game.players.find((player) => player.seat === seat);

export const isMyTurn = (game) => game.turn !== null && game.turn.seat === game.you;

export const isPlaying = (game) => game.you !== null && !game.result;

export const mustPlace = (game) => game.status === "placing" && playerAt(game, game.you)?.ready === false;

export const paceOf = (timer) => (["daily", "three_days"].includes(timer) ? "slow" : "live");

/** A tournament has `options` too. */
export const isSlow = ({ options }) => paceOf(options.timer) === "slow";

/** Whether its players have to stay at it, or lose within minutes. */
export const isTimed = (game) => game.options.timer !== "off" && !isSlow(game);

export const hasFiredAt = (game, square) =>
  game.shots.some((shot) => shot.seat === game.you && shot.square === square);

/** What the server leaves of the viewer's plan after a shot. No event tells of that. */
export function planAfter(plan, shot, you) {
  if (!plan || shot.seat !== you) return plan;
  return shot.result === "miss" ? plan.filter((square) => square !== shot.square) : [];
}

/**
 * The server drops a plan that is too short for the salvo whose turn has come. No event tells of that either.
 * @param {object} game
 * @returns {object}
 */
export function withoutShortPlan(game) {
  const short = game.rules.together && isMyTurn(game) && game.plan?.length < game.turn.shots;
  return short ? { ...game, plan: [] } : game;
}

/** Whether it is up to that seat to fire, or to declare ready. */
export const awaits = (game, seat) =>
  game.turn?.seat === seat || (game.status === "placing" && playerAt(game, seat)?.ready === false);

export const awaitsMe = (game) => awaits(game, game.you);

const dueAt = (game) => (game.deadline ? Date.parse(game.deadline) : Number.MAX_SAFE_INTEGER);

/** For sorting: the games that wait for the viewer, by their deadlines, and then the rest, newest first. */
export const byUrgency = (a, b) =>
  awaitsMe(b) - awaitsMe(a) ||
  (awaitsMe(a) && dueAt(a) - dueAt(b)) ||
  Date.parse(b.created_at) - Date.parse(a.created_at);

/** The viewer's seat and then the other. A spectator looks on from seat 0. */
export const seatsFrom = (game) => (game.you === 1 ? [1, 0] : [0, 1]);

export function withLog(snapshot, events) {
  return {
    ...snapshot,
    shots: events.filter(({ type }) => type === "shot_fired").map(({ shot }) => shot),
    salts: events.find(({ type }) => type === "game_ended")?.salts ?? null,
  };
}

const changePlayers = (game, change) => game.players.map((player) => ({ ...player, ...change(player.seat) }));

const changeSeat = (game, seat, changes) => changePlayers(game, (one) => one === seat && changes);

const NEWCOMER = { ready: false, timeouts: 0, away_until: null, fleet: null, fleet_commitment: null };

const CHANGES = {
  player_joined: (game, { player }) => ({ players: [...game.players, { ...NEWCOMER, ...player }] }),
  placing_started: () => ({ status: "placing" }),
  player_ready: (game, { seat, fleet_commitment }) => ({
    players: changeSeat(game, seat, { ready: true, fleet_commitment }),
  }),
  firing_started: () => ({ status: "firing" }),
  timed_out: (game, { seat, timeouts }) => ({ players: changeSeat(game, seat, { timeouts }) }),
  shot_fired: (game, { shot }) => ({
    shots: [...game.shots, shot],
    plan: planAfter(game.plan, shot, game.you),
    players: changeSeat(game, shot.seat, shot.automatic ? {} : { timeouts: 0 }),
  }),
  player_away: (game, { seat, away_until }) => ({ players: changeSeat(game, seat, { away_until }) }),
  player_back: (game, { seat }) => ({ players: changeSeat(game, seat, { away_until: null }) }),
  deadline_extended: (game, { away_until }) => ({
    players: changePlayers(game, (seat) => ({ away_until: away_until[seat] })),
  }),
  game_ended: (game, { status, result, fleets, salts }) => ({
    status,
    result,
    salts,
    plan: game.plan && [],
    players: changePlayers(game, (seat) => ({ fleet: fleets[seat], away_until: null })),
  }),
};

/** An event of an unknown type changes only the turn and the deadline, if it carries them. */
export function applyEvent(game, event) {
  const { turn = game.turn, deadline = game.deadline } = event;
  const changes = CHANGES[event.type]?.(game, event);
  return withoutShortPlan({ ...game, turn, deadline, last_event: event.id, ...changes });
}
