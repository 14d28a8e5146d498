/* Drives to the end of a match, which it must play by rollback and with no desync. */

#include <reprise/client.h>
#include <stdio.h>

int main(int count, char** arguments) {
  const reprise_options options = {.size = sizeof options,
                                   .address = count > 1 ? arguments[1] : NULL,
                                   .names = {"Driver"},
                                   .flags = REPRISE_ROLLBACK | REPRISE_NO_FALL_BACK};
  reprise_client* client = NULL;
  reprise_info info = {.size = sizeof info};
  reprise_stats stats = {.size = sizeof stats};
  reprise_code code = reprise_open(&options, &client);
  while (code == REPRISE_OK && info.status != REPRISE_ENDED) {
    reprise_key(client, 0, "KeyW", REPRISE_DOWN);
    reprise_wait(client, 0.1);
    code = reprise_poll(client);
    reprise_get_info(client, &info);
  }
  if (code != REPRISE_OK) {
    fprintf(stderr, "rolls_back: %s\n", reprise_error_text());
    return 1;
  }
  reprise_get_stats(client, &stats);
  reprise_close(client);
  return info.rollback && stats.desyncs == 0 ? 0 : 1;
}
