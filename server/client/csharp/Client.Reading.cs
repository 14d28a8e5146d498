// What a client can be asked. Only what gives text or a list makes garbage.

using System;
using System.Collections.Generic;
using static Reprise.Native;

namespace Reprise
{
    public sealed partial class Client
    {
        private delegate int Getter<TNative>(ClientHandle client, int index, ref TNative native);

        public Status Status => Info.Status;
        /// <summary>Neither ended nor failed.</summary>
        public bool IsActive => Status is not (Status.Ended or Status.Failed);
        /// <summary>Why it ended or failed.</summary>
        public string Problem => Text(Info.Problem);
        /// <summary>The server's word for that, such as "match_full", or empty.</summary>
        public string Farewell => Text(Info.Farewell);

        /// <summary>Empty until the server has let this client in.</summary>
        public string Match => Text(Info.Match);
        public string Game => Text(Info.Game);
        /// <summary>Of the newest snapshot; -1 before the first tick.</summary>
        public int Tick => Info.Tick;
        public int TickRate => Info.TickRate;
        public bool IsPaused => Info.Paused != 0;
        /// <summary>In step mode: the match waits for <see cref="Answer"/>.</summary>
        public bool IsAwaitingAnswer => Info.AwaitingAnswer != 0;
        public bool PlaysByRollback => Info.Rollback != 0;
        /// <summary>If it predicts less than it was asked to, why.</summary>
        public string PredictionProblem => Text(Info.PredictionProblem);

        public Stats Stats
        {
            get
            {
                var stats = Sized<Stats>();
                Check(reprise_get_stats(handle, ref stats));
                return stats;
            }
        }

        private NativeInfo Info
        {
            get
            {
                var info = Sized<NativeInfo>();
                Check(reprise_get_info(handle, ref info));
                return info;
            }
        }

        /// <summary>As of the last poll: predicted where it can be, and otherwise interpolated.</summary>
        public Scene GetScene()
        {
            var scene = Sized<NativeScene>();
            Check(reprise_get_scene(handle, ref scene));
            return new Scene(handle, scene);
        }

        /// <summary>Of an actor with <see cref="ActorTraits.HasMesh"/>. It gives <paramref name="known"/> back if nothing has changed.</summary>
        public Mesh? GetMesh(uint actor, Mesh? known = null)
        {
            var mesh = Sized<NativeMesh>();
            if (!Check(reprise_get_mesh(handle, actor, ref mesh)))
            {
                return null;
            }
            return mesh.Revision == known?.Revision ? known : new Mesh(mesh);
        }

        /// <summary>What an entry of <see cref="Scene.Classes"/> stands for, such as "Soldier".</summary>
        public string? NameOf(uint name) => Check(reprise_get_name(handle, name, out var text)) ? Text(text) : null;

        /// <summary>
        /// A player's camera over the scene. <paramref name="elapsed"/> is the seconds since the last
        /// call for this player. Null until there has been something to follow.
        /// </summary>
        public View? GetView(double elapsed, int player = 0)
        {
            var view = Sized<View>();
            return Check(reprise_get_view(handle, player, elapsed, ref view)) ? view : null;
        }

        /// <summary>The same through any player's eyes, for a spectator.</summary>
        public View? GetViewOf(uint controller, double elapsed)
        {
            var view = Sized<View>();
            return Check(reprise_get_view_of(handle, controller, elapsed, ref view)) ? view : null;
        }

        /// <summary>Null until the server has let this client in.</summary>
        public Seat? GetSeat(int player = 0) => ReadSeat(player) is NativeSeat seat ? new Seat(seat) : null;

        /// <summary>A secret, with which another client can take this player's seat over.</summary>
        public string? GetClaim(int player = 0) => ReadSeat(player) is NativeSeat seat ? Text(seat.Claim) : null;

        /// <summary>
        /// A field such as "Health.points", of an actor or a controller, or with an entity of 0 of the
        /// match. Null if the entity lacks the component, and past the end of a list.
        /// </summary>
        public double? GetNumber(uint entity, string field) =>
            Check(reprise_get_number(handle, entity, field, out double value)) ? value : null;

        /// <summary>The same exactly as it is stored.</summary>
        public long? GetInteger(uint entity, string field) =>
            Check(reprise_get_integer(handle, entity, field, out long value)) ? value : null;

        /// <summary>The same as people read it.</summary>
        public string? GetText(uint entity, string field) =>
            Check(reprise_get_text(handle, entity, field, out var value)) ? Text(value) : null;

        /// <summary>Those that have a component, such as "Health". Valid until the next poll.</summary>
        public unsafe ReadOnlySpan<uint> GetEntities(string component)
        {
            Check(reprise_get_entities(handle, component, out uint* ids, out int count));
            return new ReadOnlySpan<uint>(ids, count);
        }

        public IReadOnlyList<Player> GetPlayers() =>
            List(Info.PlayerCount, reprise_get_player, (NativePlayer native) => new Player(native));

        public IReadOnlyList<GameAction> GetActions() =>
            List(Info.ActionCount, reprise_get_action, (NativeAction native) => new GameAction(native));

        public IReadOnlyList<Field> GetFields() =>
            List(Info.FieldCount, reprise_get_field, (NativeField native) => new Field(native));

        /// <summary>Null until the server has sent it.</summary>
        public MatchResult? GetResult()
        {
            var info = Info;
            var standings = List(info.StandingCount, reprise_get_standing, (NativeStanding line) =>
                new Standing(line.Name, line.Seat, line.Index, line.Score, line.Won, line.Forfeited));
            return info.HasResult != 0 ? new MatchResult(info.Finished != 0, standings) : null;
        }

        /// <summary>Under rollback, has players and fields be those that the server has confirmed, or not.</summary>
        public void UseConfirmed(bool confirmed) => Check(reprise_use_confirmed(handle, confirmed ? 1 : 0));

        /// <summary>A file that lets the game's <c>diff</c> explain the latest desync, if there has been one.</summary>
        public unsafe byte[]? GetDesyncReport() =>
            Check(reprise_get_desync_report(handle, out byte* bytes, out int count)) ? new ReadOnlySpan<byte>(bytes, count).ToArray() : null;

        private NativeSeat? ReadSeat(int player)
        {
            var seat = Sized<NativeSeat>();
            return Check(reprise_get_seat(handle, player, ref seat)) ? seat : null;
        }

        private TItem[] List<TNative, TItem>(int count, Getter<TNative> get, Func<TNative, TItem> copy)
            where TNative : unmanaged
        {
            var items = new TItem[count];
            for (int index = 0; index < count; ++index)
            {
                var native = Sized<TNative>();
                Check(get(handle, index, ref native));
                items[index] = copy(native);
            }
            return items;
        }
    }
}
