// Reads every struct of the C API through the C# package, against a server of arena with one AI
// player, so that a member in the wrong place shows. Usage: Checks HOST:PORT

using System;
using System.Linq;
using System.Numerics;
using System.Runtime.CompilerServices;
using Reprise;

Refuses(ErrorCode.Argument, "HOST:PORT", () => _ = new Client(new ClientOptions("no port")));
Refuses(ErrorCode.Argument, "zero character", () => _ = new Client(new ClientOptions(args[0], "A\0B")));
Refuses(ErrorCode.Connection, "", () => Client.Connect(new ClientOptions(args[0], "A") { Claims = { "999" } }));

var first = Client.Connect(new ClientOptions(args[0], "Zoë", "李") { Match = "sofa", Claims = { null, "3" } });
var options = new ClientOptions(args[0], "Zoë", "李") { Match = "sofa", Udp = true, AddedRoundTrip = 0.05f };
options.Claims.Add(first.GetClaim(0));
options.Claims.Add(first.GetClaim(1));
var client = Client.Connect(options);
Until(first, () => !first.IsActive);
Holds(first.Status == Status.Failed && first.Farewell == "replaced");
first.Dispose();

Until(client, () => client.GetView(0, 1) != null && client.Stats is { Predictions: > 0, FramesSent: > 0, RoundTrip: > 0 });
Holds(client is { Match: "sofa", Game: "arena", TickRate: 60, Tick: >= 0, IsPaused: false });
Holds(client.Stats is { Reconnects: 0, RoundTrip: >= 0.05, BytesDown: > 1000 });
Holds(client.GetActions().Single(action => action.Name == "move-up") is { Analog: true, Controls: ["KeyW", _, "LeftStickY-"] });
Holds(client.GetFields().Single(field => field.Path == "ammo") is
{ Component: "Weapon", Kind: FieldKind.WholeNumber, Scope: "entity", Audience: "owner" });

client.Aim(90, 0, player: 1);
var seat = client.GetSeat(1)!.Value;
Holds(seat is { Number: 3, Aim: (90, 0), Viewport: (0, 0.5f, 1, 0.5f), CommandsWaiting: 0 });
var player = client.GetPlayers().Single(player => player.Name == "李");
Holds(player is { Seat: 3, Score: 0, Away: false } && (player.Controller, player.Pawn) == (seat.Controller, seat.Pawn));
Holds(client.GetPlayers().Count(player => player.Seat == null) == 1);

client.Poll();
var view = client.GetView(0, 1)!.Value;
Holds(view is { Yaw: 90, FieldOfView: > 60, Steering: Steering.Aim, Follows: true, Distance: 0 } && view.Target == seat.Pawn);
Holds(Vector3.Distance(Vector3.Transform(-Vector3.UnitZ, view.Rotation), -Vector3.UnitX) < 0.001);
CheckScene(client, seat.Pawn, view);
Holds(client.GetNumber(seat.Pawn, "Health.points") == 100 && client.GetInteger(seat.Controller, "Health.points") == null);
Holds(client.GetText(0, "MatchState.phase") == "playing" && client.GetEntities("Health").Length == 3);

Refuses(ErrorCode.Name, "'points'", () => client.GetNumber(seat.Pawn, "Health.pints"));
Refuses(ErrorCode.Name, "'KeyW'", () => client.Key("W", true));
Refuses(ErrorCode.Argument, "no player 2", () => client.Look(1, 1, player: 2));

Holds(client is { PlaysByRollback: false, PredictionProblem: "", Stats.Desyncs: 0 } && client.GetDesyncReport() == null);
Holds(client.GetScene().Identities.SequenceEqual(client.GetScene().Ids));
client.UseConfirmed(true);
Refuses(ErrorCode.Argument, "game's code", () => new Client(new ClientOptions(args[0], "Ada") { Rollback = true }).Dispose());

client.Say("héllo", player: 1);
Until(client, () => client.Chat.Count > 0);
Holds(client.Chat[0] is { Name: "李", Text: "héllo", Seat: 3, ToTeam: false, Refusal: "" });
client.Key("Mouse0", down: true, player: 1);
Until(client, () => client.Events.Any(shot => shot.Name == "shot" && shot.Numbers["shooter"] == seat.Controller));

long before = GC.GetAllocatedBytesForCurrentThread();
client.Key("KeyW", down: true);
_ = (client.GetScene().Positions.Length, client.GetView(0), client.GetSeat(), client.GetNumber(seat.Pawn, "Health.points"));
Holds(GC.GetAllocatedBytesForCurrentThread() == before);

client.Forfeit("bored");
Until(client, () => !client.IsActive);
Holds(client.GetResult() is { Finished: false, Standings: [.., { Name: "Zoë", Forfeited: true, Seat: 0 }] });
client.Dispose();
try
{
    client.Poll();
    return 1;
}
catch (ObjectDisposedException)
{
    return 0;
}

static void CheckScene(Client client, uint pawn, View view)
{
    var scene = client.GetScene();
    int at = scene.Ids.IndexOf(pawn);
    Holds(client.NameOf(scene.Classes[at]) == "Soldier" && scene.Angles[at].X == 90 && scene.Rotations[at] == view.Rotation);
    Holds(scene.Traits[at].HasFlag(ActorTraits.Predicted | ActorTraits.Solid) && scene.Channels[at] == 2);
    Holds(Math.Abs(scene.Shapes[at].Radius - 0.4) < 0.001 && Math.Abs(scene.Shapes[at].Offset.Y - 0.9) < 0.001);
    Holds(Math.Abs(view.Position.Y - scene.Positions[at].Y - 1.65) < 0.001);
}

static void Holds(bool condition, [CallerArgumentExpression(nameof(condition))] string text = "")
{
    if (!condition)
    {
        throw new InvalidOperationException($"not true: {text}");
    }
}

static void Refuses(ErrorCode code, string part, Action call)
{
    try
    {
        call();
    }
    catch (RepriseException error) when (error.Code == code && error.Message.Contains(part))
    {
        return;
    }
    Holds(false, $"an error that says {part}");
}

static void Until(Client client, Func<bool> condition, [CallerArgumentExpression(nameof(condition))] string text = "")
{
    while (!condition())
    {
        Holds(client.IsActive, text);
        client.Wait(0.1);
        client.Poll();
    }
}
