/* Hands two clients from thread to thread, as an engine's job system may, until their match ends.
 * Usage: threads HOST:PORT */

#include <pthread.h>
#include <reprise/client.h>
#include <stdio.h>

enum { client_count = 2 };

/* Gives null once the client is no longer active. */
static void* poll_once(void* client) {
  reprise_info info = {.size = sizeof info};
  const int works = reprise_wait(client, 0.01) == REPRISE_OK &&
                    reprise_poll(client) == REPRISE_OK &&
                    reprise_get_info(client, &info) == REPRISE_OK;
  return works && info.status != REPRISE_ENDED ? client : NULL;
}

int main(int count, char** arguments) {
  reprise_client* clients[client_count];
  for (int i = 0; i < client_count; ++i) {
    const reprise_options options = {.size = sizeof options,
                                     .transport = i == 0 ? REPRISE_TCP : REPRISE_UDP,
                                     .address = arguments[count - 1],
                                     .names = {"Nomad"}};
    if (reprise_open(&options, &clients[i]) != REPRISE_OK || poll_once(clients[i]) == NULL) {
      fprintf(stderr, "threads: %s\n", reprise_error_text());
      return 1;
    }
  }

  for (int active = 1; active;) {
    pthread_t threads[client_count];
    for (int i = 0; i < client_count; ++i) {
      if (pthread_create(&threads[i], NULL, poll_once, clients[i]) != 0) {
        return 1;
      }
    }
    active = 0;
    for (int i = 0; i < client_count; ++i) {
      void* still = NULL;
      pthread_join(threads[i], &still);
      active |= still != NULL;
    }
  }

  for (int i = 0; i < client_count; ++i) {
    reprise_info info = {.size = sizeof info};
    if (reprise_get_info(clients[i], &info) != REPRISE_OK || !info.has_result) {
      fprintf(stderr, "threads: client %d got no result: %s\n", i, info.problem);
      return 1;
    }
    reprise_close(clients[i]);
  }
  return 0;
}
