using System;
using System.Collections.Generic;
using static Reprise.Native;

namespace Reprise
{
    /// <summary>
    /// A connection to a match. It has no thread: all its work is done in <see cref="Poll"/>. Use it
    /// from one thread at a time. A <c>player</c> is an index into <see cref="ClientOptions.Names"/>.
    /// What is held stays held, and to say it again sends nothing.
    /// </summary>
    public sealed partial class Client : IDisposable
    {
        private readonly ClientHandle handle;
        private readonly Inbox inbox = new();
        private RepriseException? failure;

        /// <summary>Starts to connect. <see cref="Status"/> tells how it goes.</summary>
        public Client(ClientOptions options) => handle = options.Open();

        /// <summary>Also waits for the first snapshot, and throws the reason if it does not come.</summary>
        public static Client Connect(ClientOptions options)
        {
            var client = new Client(options);
            while (client.PollKeeping() && client.Stats.Snapshots == 0)
            {
                client.Wait(1);
            }
            if (client.Stats.Snapshots == 0)
            {
                using (client)
                {
                    throw client.failure ?? new RepriseException(ErrorCode.Connection, client.Problem);
                }
            }
            return client;
        }

        /// <summary>Leaves the match.</summary>
        public void Dispose() => handle.Dispose();

        /// <summary>
        /// Reads what has come, sends the frames that are due, and reconnects if it must. It never
        /// blocks. Call it at least once a tick. It gives <see cref="IsActive"/>, and a failure shows
        /// in <see cref="Status"/> and <see cref="Problem"/>.
        /// </summary>
        public bool Poll()
        {
            bool active = PollKeeping();
            inbox.Deliver();
            return active;
        }

        /// <summary>Sleeps until <see cref="Poll"/> has something to do, or for so long at most.</summary>
        public void Wait(double seconds) => Check(reprise_wait(handle, seconds));

        /// <summary>What the last <see cref="Poll"/> brought. The next reuses the list.</summary>
        public IReadOnlyList<GameEvent> Events => inbox.Events;
        /// <summary>Likewise.</summary>
        public IReadOnlyList<ChatLine> Chat => inbox.Chat;

        /// <summary>Gives all the seats up. The last state stays readable.</summary>
        public void Leave() => Check(reprise_leave(handle));
        /// <summary>Gives one up, but keeps its player in the result as having lost.</summary>
        public void Forfeit(string reason = "", int player = 0) => Check(reprise_forfeit(handle, player, Whole(reason)));

        /// <summary>A key or a button, such as "KeyW", "Mouse0" or "Gamepad3".</summary>
        public void Key(string control, bool down, int player = 0) => Check(reprise_key(handle, player, control, down ? 1 : 0));
        /// <summary>Holds a key that was down all along, with no new press.</summary>
        public void Repeat(string control, int player = 0) => Check(reprise_key(handle, player, control, 2));
        /// <summary>An axis such as "LeftStickX", from -1 to 1. Up and left are negative.</summary>
        public void Axis(string control, float value, int player = 0) => Check(reprise_axis(handle, player, control, value));
        /// <summary>One of the game's actions by name, as a touch control sets it.</summary>
        public void SetAction(string action, float value, int player = 0) => Check(reprise_set_action(handle, player, action, value));
        /// <summary>Turns left and up by so many degrees.</summary>
        public void Look(float yaw, float pitch, int player = 0) => Check(reprise_look(handle, player, yaw, pitch));
        /// <summary>Faces this way.</summary>
        public void Aim(float yaw, float pitch, int player = 0) => Check(reprise_aim(handle, player, yaw, pitch));
        /// <summary>Lets go of everything, as when the window loses the focus.</summary>
        public void Release(int player = 0) => Check(reprise_release(handle, player));
        /// <summary>In step mode: sends the input so far, which the match is waiting for.</summary>
        public void Answer() => Check(reprise_answer(handle));

        /// <summary>A typed command, such as "Move units=[4,5] to=[1,0,2]". It is applied exactly once.</summary>
        public void SendCommand(string text, int player = 0) => Check(reprise_send_command(handle, player, Whole(text)));
        /// <summary>The same for a line of text, which goes to the game mode.</summary>
        public void Command(string text, int player = 0) => Check(reprise_command(handle, player, Whole(text)));
        public void Say(string text, bool toTeam = false, int player = 0) => Check(reprise_say(handle, player, Whole(text), toTeam ? 1 : 0));

        /// <summary>What it brings is kept for the next <see cref="Poll"/> to deliver.</summary>
        private bool PollKeeping()
        {
            var code = (ErrorCode)reprise_poll(handle);
            if (code is ErrorCode.Connection or ErrorCode.Protocol)
            {
                failure ??= new RepriseException(code, Problem);
            }
            else
            {
                Check((int)code);
            }
            inbox.Gather(this, handle, Info);
            return IsActive;
        }
    }
}
