// The part of the client that keeps an account: its tokens, password, mail address, apps and webhooks.

import { list } from "./listing.js";
import { Session } from "./session.js";

/**
 * @import {
 *   App, AppInput, DeletionInput, Delivery, Email, EmailInput, EmailRemovalInput, ExportLine, NewWebhook,
 *   PasswordInput, ResetRequested, TokenInfo, Webhook, WebhookInput,
 * } from "../types/models.js"
 */
/** @import { CallOptions, Query } from "./link.js" */
/** @import { Listing } from "./listing.js" */

export class OwnAccount extends Session {
  /**
   * @param {Query<"GET /tokens">} [query]
   * @param {CallOptions} [options]
   * @returns {Listing<TokenInfo>}
   */
  tokens(query, options) {
    return list(this._link, "GET /tokens", { ...options, query });
  }

  /**
   * Labels the games that this client's token plays from now on.
   * @param {string | null} version
   * @param {CallOptions} [options]
   * @returns {Promise<TokenInfo>}
   */
  setVersion(version, options) {
    return this._link.send("PUT /tokens/current/version", {
      ...options,
      body: { version },
      repeatable: true,
    });
  }

  /**
   * @param {string} tokenId
   * @param {CallOptions} [options]
   * @returns {Promise<void>}
   */
  revokeToken(tokenId, options) {
    return this._link.send("DELETE /tokens/{token_id}", { ...options, ids: [tokenId] });
  }

  /**
   * @param {PasswordInput} passwords
   * @param {CallOptions} [options]
   * @returns {Promise<void>}
   */
  changePassword(passwords, options) {
    return this._link.send("PUT /me/password", { ...options, body: passwords });
  }

  /**
   * All that the service holds about the account, as it downloads.
   * @param {CallOptions} [options]
   * @returns {AsyncGenerator<ExportLine, void>}
   */
  export(options) {
    return this._link.lines("GET /me/export", { ...options });
  }

  /**
   * A guest needs no password.
   * @param {DeletionInput} [proof]
   * @param {CallOptions} [options]
   * @returns {Promise<void>}
   */
  async deleteMe(proof = {}, options) {
    await this._link.send("DELETE /me", { ...options, body: proof });
    this.token = null;
  }

  /**
   * @param {CallOptions} [options]
   * @returns {Promise<Email>}
   */
  email(options) {
    return this._link.send("GET /me/email", options);
  }

  /**
   * Each call sends a link to confirm the address.
   * @param {EmailInput} wanted
   * @param {CallOptions} [options]
   * @returns {Promise<Email>}
   */
  setEmail(wanted, options) {
    return this._link.send("PUT /me/email", { ...options, body: wanted });
  }

  /**
   * @param {EmailRemovalInput} proof
   * @param {CallOptions} [options]
   * @returns {Promise<void>}
   */
  removeEmail(proof, options) {
    return this._link.send("DELETE /me/email", { ...options, body: proof, repeatable: true });
  }

  /**
   * @param {string} link The one in the mail, or its token alone.
   * @param {CallOptions} [options]
   * @returns {Promise<void>}
   */
  confirmEmail(link, options) {
    return this._link.send("POST /email-confirmations", {
      ...options,
      body: { token: link },
      anonymous: true,
    });
  }

  /**
   * It does not tell whether there is such an account.
   * @param {string} usernameOrEmail
   * @param {CallOptions} [options]
   * @returns {Promise<ResetRequested>}
   */
  requestPasswordReset(usernameOrEmail, options) {
    const body = usernameOrEmail.includes("@") ? { email: usernameOrEmail } : { username: usernameOrEmail };
    return this._link.send("POST /password-resets", { ...options, body, anonymous: true });
  }

  /**
   * Gives the username to sign in with, since every token of that account is revoked.
   * @param {string} link
   * @param {string} password
   * @param {CallOptions} [options]
   * @returns {Promise<string>}
   */
  async resetPassword(link, password, options) {
    const request = { ...options, body: { token: link, password }, anonymous: true };
    return (await this._link.send("POST /password-resets/confirm", request)).username;
  }

  /**
   * @param {Query<"GET /apps">} [query]
   * @param {CallOptions} [options]
   * @returns {Listing<App>}
   */
  apps(query, options) {
    return list(this._link, "GET /apps", { ...options, query });
  }

  /**
   * @param {AppInput} app
   * @param {CallOptions} [options]
   * @returns {Promise<App>}
   */
  createApp(app, options) {
    return this._link.send("POST /apps", { ...options, body: app });
  }

  /**
   * @param {string} appId
   * @param {CallOptions} [options]
   * @returns {Promise<void>}
   */
  deleteApp(appId, options) {
    return this._link.send("DELETE /apps/{app_id}", { ...options, ids: [appId] });
  }

  /**
   * @param {Query<"GET /webhooks">} [query]
   * @param {CallOptions} [options]
   * @returns {Listing<Webhook>}
   */
  webhooks(query, options) {
    return list(this._link, "GET /webhooks", { ...options, query });
  }

  /**
   * It lasts as long as this client's token.
   * @param {WebhookInput} webhook
   * @param {CallOptions} [options]
   * @returns {Promise<NewWebhook>}
   */
  createWebhook(webhook, options) {
    return this._link.send("POST /webhooks", { ...options, body: webhook });
  }

  /**
   * @param {string} webhookId
   * @param {CallOptions} [options]
   * @returns {Promise<void>}
   */
  deleteWebhook(webhookId, options) {
    return this._link.send("DELETE /webhooks/{webhook_id}", { ...options, ids: [webhookId] });
  }

  /**
   * @param {string} webhookId
   * @param {CallOptions} [options]
   * @returns {Promise<Delivery>}
   */
  testWebhook(webhookId, options) {
    return this._link.send("POST /webhooks/{webhook_id}/test", { ...options, ids: [webhookId] });
  }

  /**
   * @param {string} webhookId
   * @param {Query<"GET /webhooks/{webhook_id}/deliveries">} [query]
   * @param {CallOptions} [options]
   * @returns {Listing<Delivery>}
   */
  deliveries(webhookId, query, options) {
    return list(this._link, "GET /webhooks/{webhook_id}/deliveries", { ...options, ids: [webhookId], query });
  }
}
