// Compiled with `tsc --strict` and run, in an empty folder that has only the packed package.

import { Client, type GameEvent, type LiveGame, type Shot } from "seabattle-client";

const SERVER = "http://127.0.0.1:8000";

async function guest(): Promise<Client> {
  const client = new Client(SERVER);
  await client.becomeGuest();
  return client;
}

async function play(live: LiveGame): Promise<void> {
  const squares = [..."ABCDEFG"].flatMap((column) => [1, 2, 3, 4, 5, 6, 7].map((row) => column + row));
  await live.ready();
  while (await live.waitForTurn()) await live.fire(squares.pop()!);
}

function shotIn(event: GameEvent): Shot[] {
  // @ts-expect-error Only some events have a shot.
  void event.shot;
  return event.type === "shot_fired" ? [event.shot] : [];
}

const [host, rival] = [await guest(), await guest()];
const { id } = await host.createGame({ ruleset: "small", opponent: "player" });
await rival.join(id);
const [mine, theirs] = [await host.live(id), await rival.live(id)];
await mine.place((await host.sampleLayout({ ruleset: "small" })).fleet);
await Promise.all([play(mine), play(theirs)]);

const shots: Shot[] = [];
for await (const event of host.events(id)) shots.push(...shotIn(event));
// @ts-expect-error No game has that status.
void (mine.game.status === "finsihed");
// @ts-expect-error A list has no such filter.
host.games({ staus: "waiting" });
console.log(mine.game.status, shots.length === mine.game.shots.length, id);
