// One process runs every test, so that they share one browser.

import "./appearance_tests";
import "./device_tests";
import "./firefox_tests";
import "./folder_tests";
import "./inspection_tests";
import "./lobby_tests";
import "./message_tests";
import "./package_tests";
import "./play_tests";
import "./seat_tests";
import "./viewer_tests";
import "./rollback_tests";
