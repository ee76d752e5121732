import { account, loadAccount } from "./api/account.js";
import { suspension } from "./api/client.js";
import { watchInbox } from "./api/inbox.js";
import { loadRulesets } from "./api/rulesets.js";
import { readSite } from "./api/site.js";
import { cardScreen } from "./screens/card.js";
import { addMembersScreen, clubScreen } from "./screens/club.js";
import { clubsScreen } from "./screens/clubs.js";
import { gameScreen } from "./screens/game.js";
import { homeScreen } from "./screens/home.js";
import { howToPlayScreen } from "./screens/how-to-play.js";
import { leaderboardScreen } from "./screens/leaderboard.js";
import { lobbyScreen } from "./screens/lobby.js";
import { confirmEmailScreen, forgotPasswordScreen, resetPasswordScreen } from "./screens/mail-links.js";
import { matchScreen } from "./screens/match.js";
import { myGamesScreen } from "./screens/my-games.js";
import { playersScreen } from "./screens/players.js";
import { profileScreen } from "./screens/profile.js";
import { rankedScreen } from "./screens/ranked.js";
import { replayScreen } from "./screens/replay.js";
import { seriesScreen, seriesTableScreen } from "./screens/series.js";
import { setUpScreen } from "./screens/set-up.js";
import { settingsScreen } from "./screens/settings.js";
import { signInScreen, signUpScreen } from "./screens/sign-in.js";
import { deskScreen } from "./screens/tournament-desk.js";
import { projectorScreen } from "./screens/tournament-projector.js";
import { newTournamentScreen, tournamentSettingsScreen } from "./screens/tournament-settings.js";
import { tournamentScreen } from "./screens/tournament.js";
import { tournamentsScreen } from "./screens/tournaments.js";
import { startBanners } from "./shell/banners.js";
import { startMasthead } from "./shell/masthead.js";
import { startNews } from "./shell/news.js";
import { deadEnd, go, show, startRouter } from "./shell/router.js";
import { returnToSeats } from "./shell/seat.js";
import { followSite } from "./shell/site-notes.js";
import { startStaffNews } from "./shell/staff-news.js";
import { fill } from "./ui/dom.js";
import { ignoreStrayClicks } from "./ui/double-clicks.js";
import { report, sentenceFor, toast } from "./ui/messages.js";

// The patterns admit only the characters of ids and usernames, so a link cannot steer a request elsewhere.
const ROUTES = [
  [/^\/$/, homeScreen],
  [/^\/new$/, setUpScreen],
  [/^\/lobby$/, lobbyScreen],
  [/^\/ranked$/, rankedScreen],
  [/^\/leaderboard$/, leaderboardScreen],
  [/^\/my-games$/, myGamesScreen],
  [/^\/how-to-play$/, howToPlayScreen],
  [/^\/sign-in$/, signInScreen],
  [/^\/sign-up$/, signUpScreen],
  [/^\/forgot-password$/, forgotPasswordScreen],
  [/^\/reset-password$/, resetPasswordScreen],
  [/^\/confirm-email$/, confirmEmailScreen],
  [/^\/settings$/, settingsScreen],
  [/^\/card$/, cardScreen],
  [/^\/clubs$/, clubsScreen],
  [/^\/clubs\/([\w-]+)$/, clubScreen],
  [/^\/clubs\/([\w-]+)\/add$/, addMembersScreen],
  [/^\/players$/, playersScreen],
  [/^\/players\/(?:%20)*([\w-]+)(?:%20)*$/, profileScreen],
  [/^\/games\/([\w-]+)$/, gameScreen],
  [/^\/games\/([\w-]+)\/replay$/, replayScreen],
  [/^\/tournaments$/, tournamentsScreen],
  [/^\/tournaments\/new$/, newTournamentScreen],
  [/^\/tournaments\/([\w-]+)$/, tournamentScreen],
  [/^\/tournaments\/([\w-]+)\/desk$/, deskScreen],
  [/^\/tournaments\/([\w-]+)\/settings$/, tournamentSettingsScreen],
  [/^\/tournaments\/([\w-]+)\/projector$/, projectorScreen],
  [/^\/series\/([\w-]+)$/, seriesScreen],
  [/^\/series\/([\w-]+)\/table$/, seriesTableScreen],
  [/^\/tournaments\/([\w-]+)\/rounds\/(\d{1,4})\/([\w-]+)$/, matchScreen],
];

/** A token can be revoked from elsewhere, and the screen then shows what is no longer the viewer's. */
function watchForSignOut() {
  let before = account.value;
  account.watch((now) => {
    if (before && !now) {
      toast(suspension.value ? sentenceFor(suspension.value) : "You have been signed out.");
      if (before.managed_by) go("/card");
      else show();
    }
    before = now;
  });
}

ignoreStrayClicks();
startMasthead();
startBanners();
startNews();
startStaffNews();
try {
  await loadAccount().catch(report);
  await Promise.all([loadRulesets(), readSite()]);
  await returnToSeats();
  watchInbox(report);
  watchForSignOut();
  followSite();
  await startRouter(ROUTES);
} catch (error) {
  fill(document.querySelector("main"), deadEnd(sentenceFor(error)));
  addEventListener("hashchange", () => location.reload());
}
