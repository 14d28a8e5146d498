/* Plays a match to its end: it walks in a circle, fires, and prints what it sees.
 *
 *   cc -std=c99 stroll.c $(pkg-config --cflags --libs reprise-client) -o stroll
 *   ./stroll 127.0.0.1:7777 udp */

#include <reprise/client.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const double frame_seconds = 1.0 / 60;

static reprise_code check(reprise_code code) {
  if (code < 0) {
    fprintf(stderr, "stroll: %s\n", reprise_error_text());
    exit(1);
  }
  return code;
}

/* An engine would draw every actor. This finds the one that is the player's own. */
static void draw(reprise_client* client) {
  reprise_scene scene = {.size = sizeof scene};
  reprise_view view = {.size = sizeof view};
  reprise_seat seat = {.size = sizeof seat};
  check(reprise_get_scene(client, &scene));
  check(reprise_get_view(client, 0, frame_seconds, &view));
  check(reprise_get_seat(client, 0, &seat));
  for (size_t i = 0; i < scene.count; ++i) {
    double health = 0;
    if (scene.ids[i] == seat.pawn &&
        check(reprise_get_number(client, seat.pawn, "Health.points", &health)) == REPRISE_OK) {
      printf("at %.1f %.1f, facing %.0f, with %.0f health, among %u actors\n",
             scene.positions[3 * i], scene.positions[(3 * i) + 2], view.yaw, health, scene.count);
    }
  }
}

static void print_news(reprise_client* client, const reprise_info* info) {
  for (uint32_t i = 0; i < info->event_count; ++i) {
    reprise_event event = {.size = sizeof event};
    check(reprise_get_event(client, i, &event));
    printf("tick %u: %s\n", event.tick, event.name);
  }
  for (uint32_t i = 0; i < info->chat_count; ++i) {
    reprise_chat line = {.size = sizeof line};
    check(reprise_get_chat(client, i, &line));
    printf("%s says: %s\n", line.name, line.text);
  }
}

int main(int count, char** arguments) {
  const reprise_options options = {
      .size = sizeof options,
      .address = count > 1 ? arguments[1] : "127.0.0.1:7777",
      .transport = count > 2 && strcmp(arguments[2], "udp") == 0 ? REPRISE_UDP : REPRISE_TCP,
      .names = {"Stroller"}};
  reprise_client* client = NULL;
  check(reprise_open(&options, &client));
  check(reprise_say(client, 0, "Hello from C", 0));

  reprise_info info = {.size = sizeof info};
  for (int32_t last_tick = -1; info.status != REPRISE_ENDED; last_tick = info.tick) {
    check(reprise_wait(client, frame_seconds)); /* A real client waits for its display here. */
    check(reprise_poll(client));
    check(reprise_get_info(client, &info));
    print_news(client, &info);

    if (info.status == REPRISE_PLAYING && info.tick != last_tick) {
      check(reprise_key(client, 0, "KeyW", REPRISE_DOWN));
      check(reprise_key(client, 0, "Mouse0", info.tick % 60 < 30 ? REPRISE_DOWN : REPRISE_UP));
      check(reprise_look(client, 0, 5, 0));
      if (info.tick / 30 != last_tick / 30) {
        draw(client);
      }
    }
  }

  for (uint32_t i = 0; i < info.standing_count; ++i) {
    reprise_standing standing = {.size = sizeof standing};
    check(reprise_get_standing(client, i, &standing));
    printf("%s scored %d\n", standing.name, standing.score);
  }
  check(reprise_close(client));
  return 0;
}
