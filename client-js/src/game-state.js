// Events turn one state of a game into the next, as the service would show it. Nothing is changed in place.

/** @import { Game, GameEvent, Player, Rules, Ship, Shot } from "../types/models.js" */

/**
 * A game, with every shot so far and, once it has ended, the salts of its commitments.
 * @typedef {Game & {shots: Shot[], salts: (string | null)[] | null}} GameState
 */

const NOT_PAUSED = { paused: false, pause: null };

/**
 * @param {Game} game
 * @param {GameEvent[]} log Up to the game's `last_event`.
 * @returns {GameState}
 */
export function withLog(game, log) {
  const ending = log.findLast((event) => event.type === "game_ended");
  return {
    ...game,
    shots: log.flatMap((event) => (event.type === "shot_fired" ? [event.shot] : [])),
    salts: ending?.type === "game_ended" ? ending.salts : null,
  };
}

/**
 * An event of an unknown type changes only the turn and the deadline, if it carries them.
 * @param {GameState} game
 * @param {GameEvent} event
 * @returns {GameState}
 */
export function applyEvent(game, event) {
  const { turn = game.turn, deadline = game.deadline } = /** @type {Partial<Game>} */ (
    /** @type {unknown} */ (event)
  );
  const changed = { ...game, turn, deadline, last_event: event.id, ...changesBy(event, game) };
  return withWaters(withoutShortPlan(changed));
}

/**
 * @param {GameEvent} event
 * @param {GameState} game
 * @returns {Partial<GameState>}
 */
function changesBy(event, game) {
  switch (event.type) {
    case "player_joined": {
      const unready = { ready: false, timeouts: 0, away_until: null, fleet: null, fleet_commitment: null };
      const player = { ...unready, afloat: 0, sunk: [], waters: [], ...event.player };
      return { players: [...game.players, player].toSorted((a, b) => a.seat - b.seat) };
    }
    case "placing_started":
      return { status: "placing" };
    case "player_ready":
      return changeSeat(game, event.seat, { ready: true, fleet_commitment: event.fleet_commitment });
    case "firing_started":
      return { status: "firing" };
    case "timed_out":
      return changeSeat(game, event.seat, { timeouts: event.timeouts });
    case "shot_fired":
      return {
        shots: [...game.shots, event.shot],
        plan: planAfter(game.plan, event.shot, game.you),
        ...changeSeat(game, event.shot.seat, event.shot.automatic ? {} : { timeouts: 0 }),
      };
    case "player_away":
    case "player_back":
      return changeSeat(game, event.seat, { away_until: event.away_until });
    case "deadline_extended":
      return changePlayers(game, (seat) => ({ away_until: event.away_until[seat] }));
    case "paused":
      return { paused: true, pause: event.pause, ...changePlayers(game, () => ({ away_until: null })) };
    case "resumed":
      return {
        ...NOT_PAUSED,
        ...changePlayers(game, (seat) => ({ away_until: event.away_until[seat] })),
      };
    case "game_ended":
      return {
        ...NOT_PAUSED,
        status: event.status,
        result: event.result,
        salts: event.salts,
        ended_at: event.at,
        plan: game.plan && [],
        ...changePlayers(game, (seat) => ({ fleet: event.fleets[seat], away_until: null })),
      };
    case "result_corrected":
      return { status: event.status, result: event.result };
    default:
      return {};
  }
}

/** @type {(game: Game, change: (seat: number) => Partial<Player>) => {players: Player[]}} */
const changePlayers = (game, change) => ({
  players: game.players.map((player) => ({ ...player, ...change(player.seat) })),
});

/** @type {(game: Game, seat: number | null, changes: Partial<Player>) => {players: Player[]}} */
const changeSeat = (game, seat, changes) => changePlayers(game, (one) => (one === seat ? changes : {}));

/**
 * The log holds no secrets, so the viewer's own fleet has to come from a reply.
 * @param {GameState} game
 * @param {Game} reply
 * @returns {GameState}
 */
export function withOwnFleet(game, reply) {
  const fleet = reply.players.find(({ seat }) => seat === game.you)?.fleet ?? null;
  return withWaters({ ...game, ...changeSeat(game, game.you, { fleet }) });
}

/**
 * The viewer's plan as `reply` has it, less what the shots since then have used up.
 * @param {GameState} game
 * @param {Game} reply
 * @returns {GameState}
 */
export function withPlan(game, { turn, plan }) {
  if (!turn || game.result) return game;
  const since = game.shots.filter(({ number }) => number >= turn.number);
  return withoutShortPlan({
    ...game,
    plan: since.reduce((left, shot) => planAfter(left, shot, game.you), plan),
  });
}

/**
 * What the service leaves of the viewer's plan after a shot. No event tells of that.
 * @type {(plan: string[] | null, shot: Shot, you: number | null) => string[] | null}
 */
function planAfter(plan, shot, you) {
  if (!plan || shot.seat !== you) return plan;
  return shot.result === "miss" ? plan.filter((square) => square !== shot.square) : [];
}

/**
 * The service drops a plan that is too short for the salvo whose turn has come. No event tells of that either.
 * @type {(game: GameState) => GameState}
 */
function withoutShortPlan(game) {
  const { rules, turn, plan, you } = game;
  return rules.together && plan && turn?.seat === you && plan.length < turn.shots
    ? { ...game, plan: [] }
    : game;
}

/** @type {(game: GameState) => GameState} */
function withWaters(game) {
  const ships = game.rules.ships.reduce((sum, kind) => sum + kind.count, 0);
  const players = game.players.map((player) => {
    const taken = game.shots.filter(({ seat }) => seat !== player.seat);
    const sunk = taken.flatMap(({ ship }) => ship ?? []);
    return {
      ...player,
      sunk,
      afloat: ships - sunk.length,
      waters: draw(game.rules, player.fleet, taken, sunk),
    };
  });
  return { ...game, players };
}

/** @type {(rules: Rules, fleet: Ship[] | null, taken: Shot[], sunk: Ship[]) => string[]} */
function draw({ board }, fleet, taken, sunk) {
  const sea = Array.from({ length: board.rows }, () => Array(board.columns).fill("."));
  /** @type {(square: string, sign: string) => void} */
  const mark = (square, sign) => {
    sea[Number(square.slice(1)) - 1][square.charCodeAt(0) - "A".charCodeAt(0)] = sign;
  };
  for (const square of (fleet ?? []).flatMap(({ squares }) => squares)) mark(square, "S");
  for (const { square, result } of taken) mark(square, result === "miss" ? "o" : "x");
  for (const square of sunk.flatMap(({ squares }) => squares)) mark(square, "#");
  return sea.map((row) => row.join(""));
}

/**
 * Whether more of this event's salvo follows it. Its `turn` is then the shooter's, who has no move to make.
 * Under any rules, the shots that are left when time runs out are fired as one salvo.
 * @type {(rules: Rules, event: GameEvent) => boolean}
 */
export function isMidSalvo(rules, event) {
  if (event.type !== "shot_fired" || rules.shots === 1) return false;
  return (rules.together || event.shot.automatic) && event.turn?.seat === event.shot.seat;
}
