// What a client tells of its match. These are copies, and may be kept.

using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Reprise
{
    public enum Status
    {
        Connecting,
        /// <summary>The first snapshot has come.</summary>
        Playing,
        Reconnecting,
        /// <summary>The match is over, the server has closed it, or this client has left.</summary>
        Ended,
        Failed,
    }

    /// <summary>One of a client's own players.</summary>
    public readonly struct Seat
    {
        private readonly NativeSeat native;

        internal Seat(NativeSeat native) => this.native = native;

        public int Number => native.Seat;
        /// <summary>0 until a snapshot shows the player.</summary>
        public uint Controller => native.Controller;
        /// <summary>0 while it has none.</summary>
        public uint Pawn => native.Pawn;
        /// <summary>Where it looks, with all the input sent so far.</summary>
        public (float Yaw, float Pitch) Aim => (native.Yaw, native.Pitch);
        /// <summary>Its part of a split screen, from 0 to 1, from the top left.</summary>
        public (float X, float Y, float Width, float Height) Viewport => (native.X, native.Y, native.Width, native.Height);
        /// <summary>To dispose of the client before this is 0 may lose them.</summary>
        public int CommandsWaiting => native.CommandsWaiting;
    }

    /// <summary>An entry of the game's binding table.</summary>
    public sealed class GameAction
    {
        internal GameAction(NativeAction native)
        {
            Name = Native.Text(native.Name);
            Analog = native.Analog != 0;
            Controls = Native.Text(native.Controls).Split(' ', StringSplitOptions.RemoveEmptyEntries);
        }

        public string Name { get; }
        public bool Analog { get; }
        /// <summary>"LeftStickY-" is half of an axis.</summary>
        public IReadOnlyList<string> Controls { get; }
    }

    /// <summary>One player's line in the result.</summary>
    public class Standing
    {
        internal Standing(IntPtr name, int seat, int index, int score, int won, int forfeited)
        {
            (Name, Seat, Index) = (Native.Text(name), seat < 0 ? null : seat, index);
            (Score, Won, Forfeited) = (score, won != 0, forfeited != 0);
        }

        public string Name { get; }
        /// <summary>Null for an AI.</summary>
        public int? Seat { get; }
        /// <summary>Unlike a controller, it outlasts a change of level.</summary>
        public int Index { get; }
        public int Score { get; }
        public bool Won { get; }
        public bool Forfeited { get; }
    }

    /// <summary>Anyone in the match, human or AI.</summary>
    public sealed class Player : Standing
    {
        internal Player(NativePlayer native)
            : base(native.Name, native.Seat, native.Index, native.Score, native.Won, native.Forfeited) =>
            (Controller, Pawn, Away) = (native.Controller, native.Pawn, native.Away != 0);

        public uint Controller { get; }
        public uint Pawn { get; }
        public bool Away { get; }
    }

    public sealed class MatchResult
    {
        internal MatchResult(bool finished, Standing[] standings) => (Finished, Standings) = (finished, standings);

        /// <summary>By the game, and not cut short by the server.</summary>
        public bool Finished { get; }
        /// <summary>Winners come first and forfeits last, and the rest by score.</summary>
        public IReadOnlyList<Standing> Standings { get; }
    }

    public enum FieldKind { Flag, WholeNumber, Choice, Number, Angle, Entity, Timer, Name, Text }

    /// <summary>A field that can be read, of the state or of an event.</summary>
    public sealed class Field
    {
        internal Field(NativeField native)
        {
            (Component, Path, Kind) = (Native.Text(native.Component), Native.Text(native.Path), native.Kind);
            (Scope, Audience) = (Native.Text(native.Scope), Native.Text(native.Audience));
        }

        /// <summary>"Health", or an event's name.</summary>
        public string Component { get; }
        /// <summary>"points".</summary>
        public string Path { get; }
        public FieldKind Kind { get; }
        /// <summary>What has it: "entity", "match" or "event".</summary>
        public string Scope { get; }
        /// <summary>Who is sent it: "everyone", or the entity's "owner", when others may read zero.</summary>
        public string Audience { get; }
    }

    public enum EventStage { Confirmed, Predicted, Cancelled }

    public sealed class GameEvent
    {
        internal GameEvent(NativeEvent native, Dictionary<string, double> numbers, Dictionary<string, string> texts)
        {
            (Name, Tick, Index) = (Native.Text(native.Name), native.Tick, native.Index);
            (Numbers, Texts) = (numbers, texts);
            (Stage, Prediction) = (native.Stage, native.Prediction);
        }

        public string Name { get; }
        public int Tick { get; }
        /// <summary>Among this client's events of that tick.</summary>
        public int Index { get; }
        /// <summary>With <see cref="ClientOptions.PredictEvents"/>, a predicted one comes again, once.</summary>
        public EventStage Stage { get; }
        /// <summary>A number that those two share. It is 0 for an event that was not predicted.</summary>
        public uint Prediction { get; }
        /// <summary>Every field but text, by path, as in "position.x".</summary>
        public IReadOnlyDictionary<string, double> Numbers { get; }
        /// <summary>Its text, names and enums, as people read them.</summary>
        public IReadOnlyDictionary<string, string> Texts { get; }
    }

    public sealed class ChatLine
    {
        internal ChatLine(NativeChat native)
        {
            (Name, Text, Refusal) = (Native.Text(native.Name), Native.Text(native.Text), Native.Text(native.Refusal));
            (Tick, Seat, ToTeam) = (native.Tick, native.Seat, native.ToTeam != 0);
        }

        public string Name { get; }
        public string Text { get; }
        /// <summary>If not empty, this client said it, and nobody heard, for this reason.</summary>
        public string Refusal { get; }
        public int Tick { get; }
        public int Seat { get; }
        public bool ToTeam { get; }
    }

    /// <summary>Totals since the client was made.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Stats
    {
        private int Size { get; }
        public int Reconnects { get; }
        /// <summary>The latest, in seconds.</summary>
        public double RoundTrip { get; }
        /// <summary>From sending a frame to the first snapshot that shows it; the latest, in seconds.</summary>
        public double InputDelay { get; }
        public long FramesSent { get; }
        public long LateFrames { get; }
        public long Snapshots { get; }
        public long BytesUp { get; }
        public long BytesDown { get; }
        public long DroppedDatagrams { get; }
        /// <summary>Predicted positions that were checked against a snapshot.</summary>
        public long Predictions { get; }
        /// <summary>Those that had to be moved.</summary>
        public long Corrections { get; }
        public long Rollbacks { get; }
        public long RolledBackTicks { get; }
        public long Desyncs { get; }
    }
}
