/* The client, for C99 and for any language that can call C. docs/c-api.md is the manual.
 *
 * - A struct starts with `size`, which the caller sets to its sizeof, for reading as for writing.
 *   Later versions only add members at the end, so either side may be the newer.
 * - Text is UTF-8 and ends with a zero. Text and arrays that the library gives are its own, and
 *   last until the client's next poll unless a function says otherwise.
 * - Lengths are metres, angles degrees and times seconds. Y is up, and the axes are right-handed.
 *   At a yaw of 0 an actor faces -Z. Yaw turns it left, and pitch up.
 * - Use a client from one thread at a time. No reprise_get_ function allocates, unless it fails. */

#ifndef REPRISE_CLIENT_H
#define REPRISE_CLIENT_H

#include <stdint.h>

#ifndef REPRISE_API
#define REPRISE_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* Raised whenever something is added. Nothing is ever changed or removed. */
#define REPRISE_API_VERSION 1
#define REPRISE_MAX_PLAYERS 4

/* The library's REPRISE_API_VERSION. */
REPRISE_API uint32_t reprise_api_version(void);

/* ---- Errors ---- */

/* One of the codes below. Every error is negative. */
typedef int32_t reprise_code;
enum {
  REPRISE_OK = 0,
  REPRISE_ABSENT = 1,            /* there is no such thing just now; the result is left as it was */
  REPRISE_ERROR_HANDLE = -1,     /* the client is null, or was closed */
  REPRISE_ERROR_ARGUMENT = -2,   /* a null pointer, or a value that cannot be right */
  REPRISE_ERROR_STRUCT = -3,     /* a wrong `size`, or an option that this library is too old for */
  REPRISE_ERROR_NAME = -4,       /* an unknown control, action or field */
  REPRISE_ERROR_STATE = -5,      /* not now, or not with this transport */
  REPRISE_ERROR_CONNECTION = -6, /* the server refused or dropped the client, or is out of reach */
  REPRISE_ERROR_PROTOCOL = -7,   /* what the server sent makes no sense */
  REPRISE_ERROR_SYSTEM = -8      /* out of memory, or the like */
};

/* The cause of this thread's last error, in one line. It lasts until the next error. */
REPRISE_API const char* reprise_error_text(void);

/* ---- Connecting ---- */

/* No handle is given out twice, so one that was closed is always refused. */
typedef struct reprise_client reprise_client;

enum {
  REPRISE_TCP = 0,
  REPRISE_UDP = 1,
  REPRISE_OWN_LINK = 2 /* the program carries the bytes and keeps the time */
};

enum {
  REPRISE_NO_PREDICTION = 1,       /* the scene is the newest snapshot, just as it came */
  REPRISE_NO_LAG_COMPENSATION = 2, /* shots are judged against the server's present */
  REPRISE_NO_EVENTS = 4,           /* nor chat */
  REPRISE_NO_RECONNECT = 8,
  /* These need a library that was built with the game's code: see docs/prediction.md. */
  REPRISE_ROLLBACK = 16,
  REPRISE_NO_FALL_BACK = 32,  /* it fails where it cannot roll back, and does not take snapshots */
  REPRISE_PREDICT_EVENTS = 64 /* see reprise_event.stage */
};

/* Zero is each member's default. */
typedef struct reprise_options {
  uint32_t size;
  int32_t transport;
  const char* address; /* HOST:PORT. With REPRISE_OWN_LINK it only names the server in errors. */
  const char* match;   /* null for any that has room */
  const char* token;
  const char* names[REPRISE_MAX_PLAYERS];  /* a player for each; none to spectate */
  const char* claims[REPRISE_MAX_PLAYERS]; /* a seat's number, or a reprise_seat.claim */
  uint32_t flags;                          /* of those above */
  float connect_timeout;                   /* by default 5 */
  float reconnect_timeout;                 /* by default 30 */
  /* A worse network than the real one, for trying a game out. Loss is from 0 to 1. */
  float added_round_trip;
  float added_jitter;
  float added_loss;
  /* Under rollback. */
  float input_delay; /* the player's own input shows so much later; at most 1 */
  float max_ahead;   /* how far it may guess; by default 0.5, and at most 2 */
  /* For REPRISE_UDP: the public key that the server must prove, unless it is beside the token. */
  const char* server_key;
} reprise_options;

/* Starts to connect. It blocks only while a host's name is looked up. */
REPRISE_API reprise_code reprise_open(const reprise_options* options, reprise_client** client);
/* Leaves the match, and frees the client. With REPRISE_OWN_LINK, first call reprise_leave, and send
 * what reprise_link_take gives. */
REPRISE_API reprise_code reprise_close(reprise_client* client);

/* Reads what has come, sends the frames that are due, and reconnects if it must. It never blocks.
 * Call it at least once a tick. Once the client has failed, it gives the error each time. */
REPRISE_API reprise_code reprise_poll(reprise_client* client);
/* Sleeps until reprise_poll has something to do, or for `limit` at most. */
REPRISE_API reprise_code reprise_wait(reprise_client* client, double limit);

/* Gives all the seats up. The last state stays readable. */
REPRISE_API reprise_code reprise_leave(reprise_client* client);
/* Gives one up, but keeps its player in the result as having lost. `reason` may be null. */
REPRISE_API reprise_code reprise_forfeit(reprise_client* client, uint32_t player,
                                         const char* reason);

enum {
  REPRISE_CONNECTING = 0,
  REPRISE_PLAYING = 1, /* the first snapshot has come */
  REPRISE_RECONNECTING = 2,
  REPRISE_ENDED = 3, /* the match is over, the server has closed it, or this client has left */
  REPRISE_FAILED = 4
};

/* How a client stands. Until the server has let it in, `match` is empty and the counts are 0. */
typedef struct reprise_info {
  uint32_t size;
  int32_t status;
  const char* problem;  /* why it ended or failed */
  const char* farewell; /* the server's word for that, such as "match_full", or empty */
  const char* match;
  const char* game;
  const char* touch_layout;
  uint32_t joins;             /* how often the server has let it in; each may bring new fields */
  uint32_t snapshots;         /* changes whenever fields and players may have */
  int32_t tick;               /* of the newest snapshot; -1 before the first tick */
  uint32_t tick_rate;         /* ticks in a second */
  uint32_t snapshot_interval; /* ticks between snapshots */
  uint32_t step_mode;
  uint32_t awaiting_answer; /* see reprise_answer */
  uint32_t paused;
  uint32_t has_result;
  uint32_t finished; /* by the game, and not cut short by the server */
  /* The lengths of the lists below, which are read by index. */
  uint32_t seat_count;
  uint32_t player_count;
  uint32_t action_count;
  uint32_t field_count;
  uint32_t event_count; /* that the last poll brought */
  uint32_t chat_count;  /* likewise */
  uint32_t standing_count;
  uint32_t rollback;              /* it plays by rollback */
  const char* prediction_problem; /* if it predicts less than it was asked to, why */
} reprise_info;

REPRISE_API reprise_code reprise_get_info(reprise_client* client, reprise_info* info);

/* One of this client's own players. Here and below, `player` is an index into `names`. */
typedef struct reprise_seat {
  uint32_t size;
  uint32_t seat;
  const char* claim;   /* a secret, with which another client can take this seat over */
  uint32_t controller; /* 0 until a snapshot shows the player */
  uint32_t pawn;       /* 0 while it has none */
  float yaw;           /* where it looks, with all the input sent so far */
  float pitch;
  float viewport[4]; /* its part of the screen: x, y, width, height, from 0 to 1 and the top left */
  uint32_t commands_waiting; /* to close before this is 0 may lose them */
} reprise_seat;

REPRISE_API reprise_code reprise_get_seat(reprise_client* client, uint32_t player,
                                          reprise_seat* seat);

/* ---- Input. What is held stays held, and to say it again is no new press. ---- */

enum { REPRISE_UP = 0, REPRISE_DOWN = 1, REPRISE_REPEAT = 2 /* held, but no new press */ };

/* A key or a button, such as "KeyW", "Mouse0" or "Gamepad3". */
REPRISE_API reprise_code reprise_key(reprise_client* client, uint32_t player, const char* control,
                                     int32_t state);
/* An axis such as "LeftStickX", from -1 to 1. Up and left are negative. */
REPRISE_API reprise_code reprise_axis(reprise_client* client, uint32_t player, const char* control,
                                      float value);
/* One of the game's actions by name, as a touch control sets it. */
REPRISE_API reprise_code reprise_set_action(reprise_client* client, uint32_t player,
                                            const char* action, float value);
/* Turns by this much. What is too little for one step adds up. */
REPRISE_API reprise_code reprise_look(reprise_client* client, uint32_t player, float yaw,
                                      float pitch);
/* Faces this way. */
REPRISE_API reprise_code reprise_aim(reprise_client* client, uint32_t player, float yaw,
                                     float pitch);
/* Lets go of everything, as when the window loses the focus. */
REPRISE_API reprise_code reprise_release(reprise_client* client, uint32_t player);
/* In step mode: sends the input so far, which the match is waiting for. */
REPRISE_API reprise_code reprise_answer(reprise_client* client);

/* A typed command, such as "Move units=[4,5] to=[1,0,2]". It is applied exactly once. */
REPRISE_API reprise_code reprise_send_command(reprise_client* client, uint32_t player,
                                              const char* text);
/* The same for a line of text, which goes to the game mode. */
REPRISE_API reprise_code reprise_command(reprise_client* client, uint32_t player, const char* text);
REPRISE_API reprise_code reprise_say(reprise_client* client, uint32_t player, const char* text,
                                     uint32_t to_team);

typedef struct reprise_action {
  uint32_t size;
  uint32_t analog;
  const char* name;
  const char* controls; /* with spaces between; "LeftStickY-" is half of an axis */
} reprise_action;

REPRISE_API reprise_code reprise_get_action(reprise_client* client, uint32_t index,
                                            reprise_action* action);

/* ---- What to draw ---- */

enum {
  REPRISE_ACTOR_PREDICTED = 1,
  REPRISE_ACTOR_HAS_SHAPE = 2,
  REPRISE_ACTOR_SOLID = 4,
  REPRISE_ACTOR_HAS_COLOUR = 8,
  REPRISE_ACTOR_HIDDEN = 16,
  REPRISE_ACTOR_HAS_MESH = 32, /* a map, hull or compound: draw reprise_get_mesh, not its shape */
  REPRISE_ACTOR_TURNS = 64     /* its shape and offset turn with it, as a rigid body's do */
};

/* Every actor as of the last poll: predicted where the client can, and otherwise interpolated. Each
 * array has `count` entries, of as many numbers as its comment lists. */
typedef struct reprise_scene {
  uint32_t size;
  uint32_t count;
  const uint32_t* ids;     /* they rise; fields are read by them */
  const uint32_t* classes; /* see reprise_get_name */
  const float* positions;  /* x, y, z */
  const float* rotations;  /* a quaternion: x, y, z, w */
  const float* angles;     /* the same rotation, less any roll: yaw, pitch */
  /* All within a radius of a box: the box's half extents x, y, z; the radius;
   * and x, y, z from the position to its centre. */
  const float* shapes;
  const uint32_t* channels; /* the shape's collision channel */
  const uint32_t* colours;  /* 0xRRGGBB */
  const uint32_t* flags;    /* REPRISE_ACTOR_ bits */
  /* What to know each actor's picture by. It is the id, unless a rollback has renumbered actors. */
  const uint32_t* identities;
} reprise_scene;

REPRISE_API reprise_code reprise_get_scene(reprise_client* client, reprise_scene* scene);

/* Triangles about an actor's position, which turn with it. */
typedef struct reprise_mesh {
  uint32_t size;
  uint32_t triangle_count;
  uint32_t revision;        /* another whenever the triangles are */
  const float* corners;     /* x, y, z of three for each, anticlockwise from the front */
  const uint32_t* surfaces; /* one for each, or 0. reprise_get_name knows those of the map */
} reprise_mesh;

/* REPRISE_ABSENT unless it has REPRISE_ACTOR_HAS_MESH. Unlike other readers, it may allocate. */
REPRISE_API reprise_code reprise_get_mesh(reprise_client* client, uint32_t actor,
                                          reprise_mesh* mesh);
/* What a class, or another field of the kind REPRISE_KIND_NAME, stands for. */
REPRISE_API reprise_code reprise_get_name(reprise_client* client, uint32_t name, const char** text);

enum { REPRISE_STEERED_BY_AIM = 0, REPRISE_STEERED_BY_FACING = 1, REPRISE_STEERED_BY_NOTHING = 2 };

typedef struct reprise_view {
  uint32_t size;
  float position[3];
  float rotation[4];
  float yaw;
  float pitch;
  float field_of_view; /* vertical */
  int32_t steering;
  uint32_t follows; /* if not, it stands at a place in the world */
  uint32_t target;  /* the actor that it follows */
  float distance;   /* that it keeps behind it; 0 in first person */
} reprise_view;

/* A player's camera over the scene, as the game directs it. `elapsed` is the time since the last
 * call for this player. With nothing to follow, the last view stays; before any, it is absent. */
REPRISE_API reprise_code reprise_get_view(reprise_client* client, uint32_t player, double elapsed,
                                          reprise_view* view);
/* The same through any player's eyes, for a spectator. It cuts when `controller` changes. */
REPRISE_API reprise_code reprise_get_view_of(reprise_client* client, uint32_t controller,
                                             double elapsed, reprise_view* view);

/* ---- The newest state ---- */

/* Under rollback, players and fields are those of the predicted match, as the scene is. This has
 * them be those that the server has confirmed, or with 0 the predicted ones again. */
REPRISE_API reprise_code reprise_use_confirmed(reprise_client* client, uint32_t confirmed);

/* Anyone in the match, human or AI, in the order of their coming. */
typedef struct reprise_player {
  uint32_t size;
  uint32_t controller;
  const char* name;
  int32_t seat;   /* -1 for an AI */
  uint32_t index; /* unlike `controller`, it outlasts a change of level */
  uint32_t pawn;
  int32_t score;
  uint32_t won;
  uint32_t forfeited;
  uint32_t away;
} reprise_player;

REPRISE_API reprise_code reprise_get_player(reprise_client* client, uint32_t index,
                                            reprise_player* player);

/* A field such as "Health.points" or "Transform.position.x", of an actor or a controller, or with
 * an `entity` of 0 of the match. It is absent if the entity lacks the component, and past the end
 * of a list. */
REPRISE_API reprise_code reprise_get_number(reprise_client* client, uint32_t entity,
                                            const char* field, double* value);
/* Exactly as it is stored: for a length in 1/65,536 m, and for an angle in 1/65,536 of a turn. */
REPRISE_API reprise_code reprise_get_integer(reprise_client* client, uint32_t entity,
                                             const char* field, int64_t* value);
/* As people read it. The text lasts until the next call on this client. */
REPRISE_API reprise_code reprise_get_text(reprise_client* client, uint32_t entity,
                                          const char* field, const char** value);
/* Those that have a component, such as "Health". Their ids rise. */
REPRISE_API reprise_code reprise_get_entities(reprise_client* client, const char* component,
                                              const uint32_t** ids, uint32_t* count);

enum {
  REPRISE_KIND_BOOLEAN = 0,
  REPRISE_KIND_INTEGER = 1,
  REPRISE_KIND_ENUM = 2,
  REPRISE_KIND_NUMBER = 3,
  REPRISE_KIND_ANGLE = 4,
  REPRISE_KIND_ENTITY = 5,
  REPRISE_KIND_TIMER = 6,
  REPRISE_KIND_NAME = 7,
  REPRISE_KIND_TEXT = 8
};

/* A field that can be read, of the state or of an event. Those of one component come together. */
typedef struct reprise_field {
  uint32_t size;
  int32_t kind;
  const char* component; /* "Health", or an event's name */
  const char* path;      /* "points" */
  const char* scope;     /* what has it: "entity", "match" or "event" */
  const char* audience;  /* who is sent it: "everyone", or the "owner", when others may read zero */
} reprise_field;

REPRISE_API reprise_code reprise_get_field(reprise_client* client, uint32_t index,
                                           reprise_field* field);

/* ---- What the last poll brought. The next forgets it. ---- */

enum { REPRISE_CONFIRMED = 0, REPRISE_PREDICTED = 1, REPRISE_CANCELLED = 2 };

typedef struct reprise_event {
  uint32_t size;
  uint32_t tick;
  const char* name;
  uint32_t index; /* among this client's events of that tick */
  /* Always confirmed, unless with REPRISE_PREDICT_EVENTS. Then a predicted one comes again, once,
   * confirmed or cancelled, under the same number. One that was never predicted has 0. */
  int32_t stage;
  uint32_t prediction;
} reprise_event;

REPRISE_API reprise_code reprise_get_event(reprise_client* client, uint32_t index,
                                           reprise_event* event);
/* As for an entity, but `path` is within the event: "victim", "position.x". */
REPRISE_API reprise_code reprise_get_event_number(reprise_client* client, uint32_t index,
                                                  const char* path, double* value);
REPRISE_API reprise_code reprise_get_event_integer(reprise_client* client, uint32_t index,
                                                   const char* path, int64_t* value);
REPRISE_API reprise_code reprise_get_event_text(reprise_client* client, uint32_t index,
                                                const char* path, const char** value);

typedef struct reprise_chat {
  uint32_t size;
  uint32_t tick;
  const char* name;
  const char* text;
  const char* refusal; /* if not empty, this client said it, and nobody heard, for this reason */
  uint32_t seat;
  uint32_t to_team;
} reprise_chat;

REPRISE_API reprise_code reprise_get_chat(reprise_client* client, uint32_t index,
                                          reprise_chat* chat);

/* ---- The result, and statistics ---- */

/* Winners come first and forfeits last, and the rest by score. */
typedef struct reprise_standing {
  uint32_t size;
  int32_t seat; /* -1 for an AI */
  const char* name;
  uint32_t index;
  int32_t score;
  uint32_t won;
  uint32_t forfeited;
} reprise_standing;

REPRISE_API reprise_code reprise_get_standing(reprise_client* client, uint32_t index,
                                              reprise_standing* standing);

/* Totals since the client was opened. */
typedef struct reprise_stats {
  uint32_t size;
  uint32_t reconnects;
  double round_trip;  /* the latest */
  double input_delay; /* from sending a frame to the first snapshot that shows it; the latest */
  uint64_t frames_sent;
  uint64_t late_frames;
  uint64_t snapshots;
  uint64_t bytes_up;
  uint64_t bytes_down;
  uint64_t dropped_datagrams;
  uint64_t predictions; /* predicted positions that were checked against a snapshot */
  uint64_t corrections; /* those that had to be moved */
  uint64_t rollbacks;
  uint64_t rolled_back_ticks;
  uint64_t desyncs;
} reprise_stats;

REPRISE_API reprise_code reprise_get_stats(reprise_client* client, reprise_stats* stats);
/* A file that lets the game's `diff` explain the latest desync. It is absent if there has been
 * none.
 */
REPRISE_API reprise_code reprise_get_desync_report(reprise_client* client, const uint8_t** bytes,
                                                   uint32_t* count);

/* ---- REPRISE_OWN_LINK: any reliable stream to the server, such as a WebSocket to its /ws ---- */

/* What the program is to do with its connection, in this order. */
typedef struct reprise_link {
  uint32_t size;
  uint32_t number;      /* if it has changed: drop the connection, and open another */
  const uint8_t* bytes; /* to send on it, once it is open; they last until the next call */
  uint32_t byte_count;
  uint32_t done; /* close it, once all is sent */
  double due_in; /* poll again within this time, or as soon as bytes come */
} reprise_link;

/* In place of reprise_poll. `elapsed` is the time since the last. */
REPRISE_API reprise_code reprise_link_poll(reprise_client* client, double elapsed);
/* Call it after each poll, and after reprise_answer, reprise_leave and reprise_forfeit. */
REPRISE_API reprise_code reprise_link_take(reprise_client* client, reprise_link* link);
/* Bytes have come on the newest connection, cut anywhere. The next poll reads them. */
REPRISE_API reprise_code reprise_link_receive(reprise_client* client, const uint8_t* bytes,
                                              uint32_t count);
/* The newest connection has closed, or could not be opened. `reason` may be null. */
REPRISE_API reprise_code reprise_link_lost(reprise_client* client, const char* reason);

#ifdef __cplusplus
}
#endif

#endif
