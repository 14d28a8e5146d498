// One process runs every test, so that they share one browser.

import "./lobby_tests";
import "./package_tests";
import "./play_tests";
import "./viewer_tests";
import "./rollback_tests";
