// The part of the client that makes, enters and follows tournaments.

import { fillPath, randomKey } from "./http.js";
import { list } from "./listing.js";
import { People } from "./people.js";

/** @import { EntrantStanding, GameRecord, Match, Tournament, TournamentInput } from "../types/models.js" */
/** @import { CallOptions, Query } from "./link.js" */
/** @import { Listing } from "./listing.js" */

export class Tournaments extends People {
  /**
   * You are its organiser. To play in it, join it too.
   * @param {TournamentInput} wanted
   * @param {CallOptions} [options]
   * @returns {Promise<Tournament>}
   */
  createTournament(wanted, options) {
    return this._link.send("POST /tournaments", {
      ...options,
      body: wanted,
      headers: { "Idempotency-Key": randomKey() },
      repeatable: true,
    });
  }

  /**
   * @param {Query<"GET /tournaments">} [query]
   * @param {CallOptions} [options]
   * @returns {Listing<Tournament>}
   */
  tournaments(query, options) {
    return list(this._link, "GET /tournaments", { ...options, query });
  }

  /**
   * @param {Query<"GET /me/tournaments">} [query]
   * @param {CallOptions} [options]
   * @returns {Listing<Tournament>}
   */
  myTournaments(query, options) {
    return list(this._link, "GET /me/tournaments", { ...options, query });
  }

  /**
   * @param {string} tournamentId
   * @param {CallOptions} [options]
   * @returns {Promise<Tournament>}
   */
  tournament(tournamentId, options) {
    return this._link.send("GET /tournaments/{tournament_id}", { ...options, ids: [tournamentId] });
  }

  /**
   * @param {string} tournamentId
   * @param {CallOptions} [options]
   * @returns {Promise<Tournament>}
   */
  joinTournament(tournamentId, options) {
    return this._link.send("POST /tournaments/{tournament_id}/join", {
      ...options,
      ids: [tournamentId],
      repeatable: true,
    });
  }

  /**
   * @param {string} tournamentId
   * @param {CallOptions} [options]
   * @returns {Promise<Tournament>}
   */
  withdraw(tournamentId, options) {
    return this._link.send("POST /tournaments/{tournament_id}/withdraw", {
      ...options,
      ids: [tournamentId],
      repeatable: true,
    });
  }

  /**
   * @param {string} tournamentId
   * @param {string} username
   * @param {CallOptions} [options]
   * @returns {Promise<Tournament>}
   */
  async removeEntrant(tournamentId, username, options) {
    // With no name, the service would withdraw the caller.
    if (!username?.trim()) throw new TypeError("Give the username of the entrant to remove.");
    const request = { ...options, ids: [tournamentId], body: { username }, repeatable: true };
    return this._link.send("POST /tournaments/{tournament_id}/withdraw", request);
  }

  /**
   * @param {string} tournamentId
   * @param {CallOptions} [options]
   * @returns {Promise<Tournament>}
   */
  startTournament(tournamentId, options) {
    return this._link.send("POST /tournaments/{tournament_id}/start", {
      ...options,
      ids: [tournamentId],
      repeatable: true,
    });
  }

  /**
   * @param {string} tournamentId
   * @param {CallOptions} [options]
   * @returns {Promise<Tournament>}
   */
  cancelTournament(tournamentId, options) {
    return this._link.send("POST /tournaments/{tournament_id}/cancel", {
      ...options,
      ids: [tournamentId],
      repeatable: true,
    });
  }

  /**
   * @param {string} tournamentId
   * @param {Query<"GET /tournaments/{tournament_id}/standings">} [query]
   * @param {CallOptions} [options]
   * @returns {Listing<EntrantStanding>}
   */
  standings(tournamentId, query, options) {
    return list(this._link, "GET /tournaments/{tournament_id}/standings", {
      ...options,
      ids: [tournamentId],
      query,
    });
  }

  /**
   * @param {string} tournamentId
   * @param {CallOptions} [options]
   * @returns {Promise<string>}
   */
  async standingsCsv(tournamentId, options) {
    const path = fillPath("/tournaments/{tournament_id}/standings.csv", [tournamentId]);
    return (await this.download(path, options)).text();
  }

  /**
   * @param {string} tournamentId
   * @param {Query<"GET /tournaments/{tournament_id}/matches">} [query]
   * @param {CallOptions} [options]
   * @returns {Listing<Match>}
   */
  matches(tournamentId, query, options) {
    return list(this._link, "GET /tournaments/{tournament_id}/matches", {
      ...options,
      ids: [tournamentId],
      query,
    });
  }

  /**
   * The record of every ended game, as it downloads.
   * @param {string} tournamentId
   * @param {CallOptions} [options]
   * @returns {AsyncGenerator<GameRecord, void>}
   */
  tournamentRecords(tournamentId, options) {
    return this._link.lines("GET /tournaments/{tournament_id}/records", { ...options, ids: [tournamentId] });
  }
}
