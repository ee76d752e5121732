// The part of the client that finds players, and keeps them away.

import { Clubs } from "./clubs.js";
import { list } from "./listing.js";

/**
 * @import {
 *   BlockedPlayer, FollowedPlayer, FoundPlayer, Heatmap, Preferences, PreferencesInput, Profile,
 *   RatingChange, Report, ReportInput, Season, Standing, Stats, Version,
 * } from "../types/models.js"
 */
/** @import { Skill } from "../types/models.js" */
/** @import { CallOptions, Query } from "./link.js" */
/** @import { Listing } from "./listing.js" */

export class People extends Clubs {
  /**
   * @param {Query<"GET /players">} [query]
   * @param {CallOptions} [options]
   * @returns {Listing<FoundPlayer>}
   */
  players(query, options) {
    return list(this._link, "GET /players", { ...options, query });
  }

  /**
   * @param {string} username
   * @param {CallOptions} [options]
   * @returns {Promise<Profile>}
   */
  player(username, options) {
    return this._link.send("GET /players/{username}", { ...options, ids: [username] });
  }

  /**
   * @param {string} username
   * @param {Query<"GET /players/{username}/ratings">} [query]
   * @param {CallOptions} [options]
   * @returns {Listing<RatingChange>}
   */
  playerRatings(username, query, options) {
    return list(this._link, "GET /players/{username}/ratings", { ...options, ids: [username], query });
  }

  /**
   * @param {Query<"GET /leaderboard">} [query]
   * @param {CallOptions} [options]
   * @returns {Listing<Standing>}
   */
  leaderboard(query, options) {
    return list(this._link, "GET /leaderboard", { ...options, query });
  }

  /**
   * @param {Query<"GET /seasons">} [query]
   * @param {CallOptions} [options]
   * @returns {Listing<Season>}
   */
  seasons(query, options) {
    return list(this._link, "GET /seasons", { ...options, query });
  }

  /**
   * @param {string} username
   * @param {Query<"GET /players/{username}/stats">} [query]
   * @param {CallOptions} [options]
   * @returns {Promise<Stats>}
   */
  stats(username, query, options) {
    return this._link.send("GET /players/{username}/stats", { ...options, ids: [username], query });
  }

  /**
   * The shots that they need to sink a random fleet, from their choices and not their luck.
   * @param {string} username
   * @param {Query<"GET /players/{username}/skill">} [query]
   * @param {CallOptions} [options]
   * @returns {Promise<Skill>}
   */
  skill(username, query, options) {
    return this._link.send("GET /players/{username}/skill", { ...options, ids: [username], query });
  }

  /**
   * @param {string} username
   * @param {Query<"GET /players/{username}/versions">} [query]
   * @param {CallOptions} [options]
   * @returns {Listing<Version>}
   */
  versions(username, query, options) {
    return list(this._link, "GET /players/{username}/versions", { ...options, ids: [username], query });
  }

  /**
   * @param {Query<"GET /me/heatmap">} [query]
   * @param {CallOptions} [options]
   * @returns {Promise<Heatmap>}
   */
  heatmap(query, options) {
    return this._link.send("GET /me/heatmap", { ...options, query });
  }

  /**
   * @param {CallOptions} [options]
   * @returns {Promise<Preferences>}
   */
  preferences(options) {
    return this._link.send("GET /me/preferences", options);
  }

  /**
   * Whatever is left out keeps its value.
   * @param {PreferencesInput} changes
   * @param {CallOptions} [options]
   * @returns {Promise<Preferences>}
   */
  setPreferences(changes, options) {
    return this._link.send("PUT /me/preferences", { ...options, body: changes, repeatable: true });
  }

  /**
   * @param {Query<"GET /me/blocks">} [query]
   * @param {CallOptions} [options]
   * @returns {Listing<BlockedPlayer>}
   */
  blocks(query, options) {
    return list(this._link, "GET /me/blocks", { ...options, query });
  }

  /**
   * For a guest, give the id of their challenge, or of a game between you.
   * @param {string} username
   * @param {CallOptions} [options]
   * @returns {Promise<void>}
   */
  block(username, options) {
    return this._link.send("PUT /me/blocks/{username}", { ...options, ids: [username], repeatable: true });
  }

  /**
   * For a guest, give the `id` of their block.
   * @param {string} username
   * @param {CallOptions} [options]
   * @returns {Promise<void>}
   */
  unblock(username, options) {
    return this._link.send("DELETE /me/blocks/{username}", { ...options, ids: [username], repeatable: true });
  }

  /**
   * @param {Query<"GET /me/follows">} [query]
   * @param {CallOptions} [options]
   * @returns {Listing<FollowedPlayer>}
   */
  follows(query, options) {
    return list(this._link, "GET /me/follows", { ...options, query });
  }

  /**
   * @param {string} username
   * @param {CallOptions} [options]
   * @returns {Promise<void>}
   */
  follow(username, options) {
    return this._link.send("PUT /me/follows/{username}", { ...options, ids: [username], repeatable: true });
  }

  /**
   * @param {string} username
   * @param {CallOptions} [options]
   * @returns {Promise<void>}
   */
  unfollow(username, options) {
    return this._link.send("DELETE /me/follows/{username}", {
      ...options,
      ids: [username],
      repeatable: true,
    });
  }

  /**
   * @param {ReportInput} report
   * @param {CallOptions} [options]
   * @returns {Promise<Report>}
   */
  report(report, options) {
    return this._link.send("POST /reports", { ...options, body: report, repeatable: true });
  }

  /**
   * @param {Query<"GET /me/reports">} [query]
   * @param {CallOptions} [options]
   * @returns {Listing<Report>}
   */
  myReports(query, options) {
    return list(this._link, "GET /me/reports", { ...options, query });
  }
}
