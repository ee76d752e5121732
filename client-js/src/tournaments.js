// The part of the client that makes, enters and follows tournaments.

import { fillPath, randomKey } from "./http.js";
import { list } from "./listing.js";
import { People } from "./people.js";

/** @import { EntrantStanding, GameRecord, Match, Tournament, TournamentInput } from "../types/models.js" */
/** @import { Attendance, HistoryEntry, Series, SeriesStanding } from "../types/models.js" */
/** @import { MatchResultInput, NextRoundInput, PauseInput, ReopenInput } from "../types/models.js" */
/** @import { PatchedTournamentChangesInput, ReplayInput, ResumeInput } from "../types/models.js" */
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
   * As a leader of its club: managed members, all of them or none.
   * @param {string} tournamentId
   * @param {string[]} usernames
   * @param {CallOptions} [options]
   * @returns {Promise<Tournament>}
   */
  enterMembers(tournamentId, usernames, options) {
    return this._link.send("POST /tournaments/{tournament_id}/entrants", {
      ...options,
      ids: [tournamentId],
      body: { usernames },
      repeatable: true,
    });
  }

  /**
   * Until you call `joinTournament` again.
   * @param {string} tournamentId
   * @param {CallOptions} [options]
   * @returns {Promise<Tournament>}
   */
  sitOut(tournamentId, options) {
    return this._link.send("POST /tournaments/{tournament_id}/sit-out", {
      ...options,
      ids: [tournamentId],
      repeatable: true,
    });
  }

  /**
   * What is left out stays, and null clears a setting.
   * @param {string} tournamentId
   * @param {PatchedTournamentChangesInput} changes
   * @param {CallOptions} [options]
   * @returns {Promise<Tournament>}
   */
  editTournament(tournamentId, changes, options) {
    return this._link.send("PATCH /tournaments/{tournament_id}", {
      ...options,
      ids: [tournamentId],
      body: changes,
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
    return this._link.send("POST /tournaments/{tournament_id}/withdraw", {
      ...options,
      ids: [tournamentId],
      body: entrant(username),
      repeatable: true,
    });
  }

  /**
   * @param {string} tournamentId
   * @param {string} username
   * @param {CallOptions} [options]
   * @returns {Promise<Tournament>}
   */
  async reinstateEntrant(tournamentId, username, options) {
    return this._link.send("POST /tournaments/{tournament_id}/reinstate", {
      ...options,
      ids: [tournamentId],
      body: entrant(username),
      repeatable: true,
    });
  }

  /**
   * @param {string} tournamentId
   * @param {string} username
   * @param {CallOptions} [options]
   * @returns {Promise<Tournament>}
   */
  async sitEntrantOut(tournamentId, username, options) {
    return this._link.send("POST /tournaments/{tournament_id}/sit-out", {
      ...options,
      ids: [tournamentId],
      body: entrant(username),
      repeatable: true,
    });
  }

  /**
   * @param {string} tournamentId
   * @param {string} username
   * @param {CallOptions} [options]
   * @returns {Promise<Tournament>}
   */
  async bringEntrantBack(tournamentId, username, options) {
    return this._link.send("POST /tournaments/{tournament_id}/join", {
      ...options,
      ids: [tournamentId],
      body: entrant(username),
      repeatable: true,
    });
  }

  /**
   * @param {string} tournamentId
   * @param {string} username
   * @param {CallOptions} [options]
   * @returns {Promise<Tournament>}
   */
  addOrganiser(tournamentId, username, options) {
    return this._link.send("PUT /tournaments/{tournament_id}/organisers/{username}", {
      ...options,
      ids: [tournamentId, username],
      repeatable: true,
    });
  }

  /**
   * @param {string} tournamentId
   * @param {string} username
   * @param {CallOptions} [options]
   * @returns {Promise<Tournament>}
   */
  removeOrganiser(tournamentId, username, options) {
    return this._link.send("DELETE /tournaments/{tournament_id}/organisers/{username}", {
      ...options,
      ids: [tournamentId, username],
      repeatable: true,
    });
  }

  /**
   * @param {string} tournamentId
   * @param {PauseInput} [body]
   * @param {CallOptions} [options]
   * @returns {Promise<Tournament>}
   */
  pauseTournament(tournamentId, body, options) {
    return this._link.send("POST /tournaments/{tournament_id}/pause", {
      ...options,
      ids: [tournamentId],
      body,
      repeatable: true,
    });
  }

  /**
   * @param {string} tournamentId
   * @param {ResumeInput} [body]
   * @param {CallOptions} [options]
   * @returns {Promise<Tournament>}
   */
  resumeTournament(tournamentId, body, options) {
    return this._link.send("POST /tournaments/{tournament_id}/resume", {
      ...options,
      ids: [tournamentId],
      body,
      repeatable: true,
    });
  }

  /**
   * @param {string} tournamentId
   * @param {NextRoundInput} [body]
   * @param {CallOptions} [options]
   * @returns {Promise<Tournament>}
   */
  startNextRound(tournamentId, body, options) {
    return this._link.send("POST /tournaments/{tournament_id}/next-round", {
      ...options,
      ids: [tournamentId],
      body,
      repeatable: true,
    });
  }

  /**
   * @param {string} tournamentId
   * @param {CallOptions} [options]
   * @returns {Promise<Tournament>}
   */
  finishTournament(tournamentId, options) {
    return this._link.send("POST /tournaments/{tournament_id}/finish", {
      ...options,
      ids: [tournamentId],
      repeatable: true,
    });
  }

  /**
   * It is left paused.
   * @param {string} tournamentId
   * @param {ReopenInput} [body]
   * @param {CallOptions} [options]
   * @returns {Promise<Tournament>}
   */
  reopenTournament(tournamentId, body, options) {
    return this._link.send("POST /tournaments/{tournament_id}/reopen", {
      ...options,
      ids: [tournamentId],
      body,
      repeatable: true,
    });
  }

  /**
   * @param {string} tournamentId
   * @param {string} matchId
   * @param {ReplayInput} body
   * @param {CallOptions} [options]
   * @returns {Promise<Match>}
   */
  replayMatch(tournamentId, matchId, body, options) {
    return this._link.send("POST /tournaments/{tournament_id}/matches/{match_id}/replay", {
      ...options,
      ids: [tournamentId, matchId],
      body,
      repeatable: true,
    });
  }

  /**
   * @param {string} tournamentId
   * @param {string} matchId
   * @param {CallOptions} [options]
   * @returns {Promise<Match>}
   */
  undoReplay(tournamentId, matchId, options) {
    return this._link.send("DELETE /tournaments/{tournament_id}/matches/{match_id}/replay", {
      ...options,
      ids: [tournamentId, matchId],
      repeatable: true,
    });
  }

  /**
   * @param {string} tournamentId
   * @param {string} matchId
   * @param {MatchResultInput} body
   * @param {CallOptions} [options]
   * @returns {Promise<Match>}
   */
  setMatchResult(tournamentId, matchId, body, options) {
    return this._link.send("POST /tournaments/{tournament_id}/matches/{match_id}/result", {
      ...options,
      ids: [tournamentId, matchId],
      body,
      repeatable: true,
    });
  }

  /**
   * @param {string} tournamentId
   * @param {string} matchId
   * @param {CallOptions} [options]
   * @returns {Promise<Match>}
   */
  undoMatchResult(tournamentId, matchId, options) {
    return this._link.send("DELETE /tournaments/{tournament_id}/matches/{match_id}/result", {
      ...options,
      ids: [tournamentId, matchId],
      repeatable: true,
    });
  }

  /**
   * @param {string} tournamentId
   * @param {Query<"GET /tournaments/{tournament_id}/attendance">} [query]
   * @param {CallOptions} [options]
   * @returns {Listing<Attendance>}
   */
  attendance(tournamentId, query, options) {
    return list(this._link, "GET /tournaments/{tournament_id}/attendance", {
      ...options,
      ids: [tournamentId],
      query,
    });
  }

  /**
   * @param {string} tournamentId
   * @param {Query<"GET /tournaments/{tournament_id}/history">} [query]
   * @param {CallOptions} [options]
   * @returns {Listing<HistoryEntry>}
   */
  tournamentHistory(tournamentId, query, options) {
    return list(this._link, "GET /tournaments/{tournament_id}/history", {
      ...options,
      ids: [tournamentId],
      query,
    });
  }

  /**
   * @param {string} seriesId
   * @param {CallOptions} [options]
   * @returns {Promise<Series>}
   */
  series(seriesId, options) {
    return this._link.send("GET /series/{series_id}", { ...options, ids: [seriesId] });
  }

  /**
   * @param {string} seriesId
   * @param {Query<"GET /series/{series_id}/tournaments">} [query]
   * @param {CallOptions} [options]
   * @returns {Listing<Tournament>}
   */
  seriesTournaments(seriesId, query, options) {
    return list(this._link, "GET /series/{series_id}/tournaments", { ...options, ids: [seriesId], query });
  }

  /**
   * @param {string} seriesId
   * @param {Query<"GET /series/{series_id}/standings">} [query]
   * @param {CallOptions} [options]
   * @returns {Listing<SeriesStanding>}
   */
  seriesStandings(seriesId, query, options) {
    return list(this._link, "GET /series/{series_id}/standings", { ...options, ids: [seriesId], query });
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

/**
 * With no name, the service would take a request to be about the caller.
 * @param {string} username
 */
function entrant(username) {
  if (!username?.trim()) throw new TypeError("Give the username of the entrant.");
  return { username };
}
