// Finding other players, following them, and being left in peace.

import { call, get } from "./http.js";

export const findPlayers = (query, options) => get("/players", { query, ...options });

const keep = (path, wanted) => call(wanted ? "PUT" : "DELETE", path, { repeatable: true });

export const setFollowing = (username, wanted) => keep(`/me/follows/${username}`, wanted);

/** `name` is a username, a block's id, or the id of one of the viewer's games, for its other player. */
export const setBlocked = (name, wanted) => keep(`/me/blocks/${name}`, wanted);

export const sendReport = (body) => call("POST", "/reports", { body });
