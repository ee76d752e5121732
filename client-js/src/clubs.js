// The part of the client that makes, joins and leads clubs.

import { fillPath, randomKey } from "./http.js";
import { list } from "./listing.js";
import { OwnAccount } from "./own-account.js";

/**
 * @import {
 *   Account, Card, Club, ClubInput, ClubStanding, GameSummary, Member, NamesInput, PatchedClubChangesInput,
 *   PatchedMemberChangesInput,
 * } from "../types/models.js"
 */
/** @import { CallOptions, Query } from "./link.js" */
/** @import { Listing } from "./listing.js" */

export class Clubs extends OwnAccount {
  /**
   * As a managed member.
   * @param {string} signInCode
   * @param {CallOptions} [options]
   * @returns {Promise<Account>}
   */
  signInWithCard(signInCode, options) {
    return this.signIn({ sign_in_code: signInCode }, options);
  }

  /**
   * You are its leader.
   * @param {ClubInput} wanted
   * @param {CallOptions} [options]
   * @returns {Promise<Club>}
   */
  createClub(wanted, options) {
    return this._link.send("POST /clubs", {
      ...options,
      body: wanted,
      headers: { "Idempotency-Key": randomKey() },
      repeatable: true,
    });
  }

  /**
   * The public ones, newest first.
   * @param {Query<"GET /clubs">} [query]
   * @param {CallOptions} [options]
   * @returns {Listing<Club>}
   */
  clubs(query, options) {
    return list(this._link, "GET /clubs", { ...options, query });
  }

  /**
   * @param {Query<"GET /me/clubs">} [query]
   * @param {CallOptions} [options]
   * @returns {Listing<Club>}
   */
  myClubs(query, options) {
    return list(this._link, "GET /me/clubs", { ...options, query });
  }

  /**
   * @param {string} clubId
   * @param {CallOptions} [options]
   * @returns {Promise<Club>}
   */
  club(clubId, options) {
    return this._link.send("GET /clubs/{club_id}", { ...options, ids: [clubId] });
  }

  /**
   * @param {string} clubId
   * @param {PatchedClubChangesInput} changes
   * @param {CallOptions} [options]
   * @returns {Promise<Club>}
   */
  updateClub(clubId, changes, options) {
    return this._link.send("PATCH /clubs/{club_id}", {
      ...options,
      ids: [clubId],
      body: changes,
      repeatable: true,
    });
  }

  /**
   * `restoreClub` undoes it, for 30 days.
   * @param {string} clubId
   * @param {CallOptions} [options]
   * @returns {Promise<void>}
   */
  closeClub(clubId, options) {
    return this._link.send("DELETE /clubs/{club_id}", { ...options, ids: [clubId], repeatable: true });
  }

  /**
   * @param {string} clubId
   * @param {CallOptions} [options]
   * @returns {Promise<Club>}
   */
  restoreClub(clubId, options) {
    return this._link.send("POST /clubs/{club_id}/restore", { ...options, ids: [clubId], repeatable: true });
  }

  /**
   * @param {string} clubId
   * @param {CallOptions} [options]
   * @returns {Promise<Club>}
   */
  replaceClubCode(clubId, options) {
    return this._link.send("POST /clubs/{club_id}/code", { ...options, ids: [clubId], repeatable: true });
  }

  /**
   * @param {string} clubId
   * @param {string} [code]
   * @param {CallOptions} [options]
   * @returns {Promise<Club>}
   */
  joinClub(clubId, code, options) {
    return this._link.send("POST /clubs/{club_id}/join", {
      ...options,
      ids: [clubId],
      body: { code },
      repeatable: true,
    });
  }

  /**
   * @param {string} clubId
   * @param {CallOptions} [options]
   * @returns {Promise<void>}
   */
  leaveClub(clubId, options) {
    return this._link.send("POST /clubs/{club_id}/leave", { ...options, ids: [clubId] });
  }

  /**
   * A managed account for each name. Keep the cards: their codes are not shown again.
   * @param {string} clubId
   * @param {NamesInput} wanted
   * @param {CallOptions} [options]
   * @returns {Promise<Card[]>}
   */
  async addMembers(clubId, wanted, options) {
    const request = {
      ...options,
      ids: [clubId],
      body: wanted,
      headers: { "Idempotency-Key": randomKey() },
      repeatable: true,
    };
    return (await this._link.send("POST /clubs/{club_id}/members", request)).members;
  }

  /**
   * @param {string} clubId
   * @param {Query<"GET /clubs/{club_id}/members">} [query]
   * @param {CallOptions} [options]
   * @returns {Listing<Member>}
   */
  members(clubId, query, options) {
    return list(this._link, "GET /clubs/{club_id}/members", { ...options, ids: [clubId], query });
  }

  /**
   * @param {string} clubId
   * @param {CallOptions} [options]
   * @returns {Promise<string>}
   */
  async membersCsv(clubId, options) {
    return (await this.download(fillPath("/clubs/{club_id}/members.csv", [clubId]), options)).text();
  }

  /**
   * `club` moves a managed member to another club that you lead.
   * @param {string} clubId
   * @param {string} username
   * @param {PatchedMemberChangesInput} changes
   * @param {CallOptions} [options]
   * @returns {Promise<Member>}
   */
  updateMember(clubId, username, changes, options) {
    return this._link.send("PATCH /clubs/{club_id}/members/{username}", {
      ...options,
      ids: [clubId, username],
      body: changes,
      repeatable: !changes?.club,
    });
  }

  /**
   * `restoreMember` undoes it, for 30 days.
   * @param {string} clubId
   * @param {string} username
   * @param {CallOptions} [options]
   * @returns {Promise<void>}
   */
  removeMember(clubId, username, options) {
    return this._link.send("DELETE /clubs/{club_id}/members/{username}", {
      ...options,
      ids: [clubId, username],
      repeatable: true,
    });
  }

  /**
   * @param {string} clubId
   * @param {string} username
   * @param {CallOptions} [options]
   * @returns {Promise<Member>}
   */
  restoreMember(clubId, username, options) {
    return this._link.send("POST /clubs/{club_id}/members/{username}/restore", {
      ...options,
      ids: [clubId, username],
      repeatable: true,
    });
  }

  /**
   * Whoever used the old code is signed out.
   * @param {string} clubId
   * @param {string} username
   * @param {CallOptions} [options]
   * @returns {Promise<Card>}
   */
  replaceSignInCode(clubId, username, options) {
    return this._link.send("POST /clubs/{club_id}/members/{username}/code", {
      ...options,
      ids: [clubId, username],
      repeatable: true,
    });
  }

  /**
   * They can then make the account their own, with `signUp`.
   * @param {string} clubId
   * @param {string} username
   * @param {CallOptions} [options]
   * @returns {Promise<Member>}
   */
  releaseMember(clubId, username, options) {
    return this._link.send("POST /clubs/{club_id}/members/{username}/release", {
      ...options,
      ids: [clubId, username],
      repeatable: true,
    });
  }

  /**
   * @param {string} clubId
   * @param {string} username
   * @param {CallOptions} [options]
   * @returns {Promise<Member>}
   */
  cancelRelease(clubId, username, options) {
    return this._link.send("DELETE /clubs/{club_id}/members/{username}/release", {
      ...options,
      ids: [clubId, username],
      repeatable: true,
    });
  }

  /**
   * @param {string} clubId
   * @param {Query<"GET /clubs/{club_id}/leaderboard">} [query]
   * @param {CallOptions} [options]
   * @returns {Listing<ClubStanding>}
   */
  clubLeaderboard(clubId, query, options) {
    return list(this._link, "GET /clubs/{club_id}/leaderboard", { ...options, ids: [clubId], query });
  }

  /**
   * The members' games with each other, live ones first.
   * @param {string} clubId
   * @param {Query<"GET /clubs/{club_id}/games">} [query]
   * @param {CallOptions} [options]
   * @returns {Listing<GameSummary>}
   */
  clubGames(clubId, query, options) {
    return list(this._link, "GET /clubs/{club_id}/games", { ...options, ids: [clubId], query });
  }
}
