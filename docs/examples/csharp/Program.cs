// Plays a match to its end: it walks in a circle, fires, and prints what it sees.
//
//   dotnet restore --source FOLDER_WITH_THE_PACKAGE
//   dotnet run --no-restore -- 127.0.0.1:7777 udp

using System;
using Reprise;

const double FrameSeconds = 1.0 / 60;

try
{
    string address = args.Length > 0 ? args[0] : "127.0.0.1:7777";
    using var client = Client.Connect(new ClientOptions(address, "Stroller") { Udp = args is [_, "udp"] });
    client.Say("Hello from C#");

    for (int lastTick = -1; client.IsActive; lastTick = client.Tick)
    {
        client.Wait(FrameSeconds); // A real client waits for its display here.
        client.Poll();
        PrintNews(client);
        if (client.Status == Status.Playing && client.Tick != lastTick)
        {
            client.Key("KeyW", down: true);
            client.Key("Mouse0", down: client.Tick % 60 < 30);
            client.Look(yaw: 5, pitch: 0);
            if (client.Tick / 30 != lastTick / 30)
            {
                Draw(client);
            }
        }
    }

    var result = client.GetResult() ?? throw new RepriseException(ErrorCode.Connection, client.Problem);
    foreach (var standing in result.Standings)
    {
        Console.WriteLine($"{standing.Name} scored {standing.Score}");
    }
    return 0;
}
catch (RepriseException error)
{
    Console.Error.WriteLine($"stroll: {error.Message}");
    return 1;
}

// An engine would draw every actor. This finds the one that is the player's own.
static void Draw(Client client)
{
    var scene = client.GetScene();
    uint pawn = client.GetSeat()?.Pawn ?? 0;
    if (scene.Ids.IndexOf(pawn) is int index and >= 0 && client.GetView(FrameSeconds) is View view)
    {
        var position = scene.Positions[index];
        double? health = client.GetNumber(pawn, "Health.points");
        Console.WriteLine(
            $"at {position.X:F1} {position.Z:F1}, facing {view.Yaw:F0}, with {health} health, among {scene.Count} actors");
    }
}

static void PrintNews(Client client)
{
    foreach (var gameEvent in client.Events)
    {
        Console.WriteLine($"tick {gameEvent.Tick}: {gameEvent.Name}");
    }
    foreach (var line in client.Chat)
    {
        Console.WriteLine($"{line.Name} says: {line.Text}");
    }
}
