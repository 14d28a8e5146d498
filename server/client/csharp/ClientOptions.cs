using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Reprise
{
    /// <summary>Where and how to connect. Times are in seconds.</summary>
    public sealed class ClientOptions
    {
        private const int MostPlayers = 4;

        /// <param name="address">HOST:PORT</param>
        /// <param name="names">A player for each, up to four; none to spectate.</param>
        public ClientOptions(string address, params string[] names)
        {
            Address = address;
            Names = new List<string>(names);
        }

        public string Address { get; set; }
        public IList<string> Names { get; }
        /// <summary>For each name, a seat's number, or a <see cref="Client.GetClaim"/> to take over.</summary>
        public IList<string?> Claims { get; } = new List<string?>();
        /// <summary>Null for any that has room.</summary>
        public string? Match { get; set; }
        public string? Token { get; set; }
        /// <summary>The public key that the server must prove, unless it is beside the token. It needs <see cref="Udp"/>.</summary>
        public string? ServerKey { get; set; }
        /// <summary>In place of TCP. A lost packet then stalls nothing.</summary>
        public bool Udp { get; set; }
        /// <summary>If false, the scene is the newest snapshot, just as it came.</summary>
        public bool Predict { get; set; } = true;
        /// <summary>Whether shots are judged against what the scene showed.</summary>
        public bool LagCompensation { get; set; } = true;
        /// <summary>Whether to ask for events and chat.</summary>
        public bool Listen { get; set; } = true;
        public float ConnectTimeout { get; set; } = 5;
        /// <summary>How long to try to take the seats back. Zero never tries.</summary>
        public float ReconnectTimeout { get; set; } = 30;

        /// <summary>It needs a native library that was built with the game's code.</summary>
        public bool Rollback { get; set; }
        /// <summary>Whether to play by snapshots where it cannot roll back, and not to fail.</summary>
        public bool FallBack { get; set; } = true;
        /// <summary>Brings each event as soon as it is predicted, and then how it turned out.</summary>
        public bool PredictEvents { get; set; }
        /// <summary>Under rollback, the player's own input shows so much later. At most 1.</summary>
        public float InputDelay { get; set; }
        /// <summary>How far past the server's last record it may guess. Above 0, and at most 2.</summary>
        public float MaxAhead { get; set; } = 0.5f;

        /// <summary>With the next two, a worse network than the real one.</summary>
        public float AddedRoundTrip { get; set; }
        public float AddedJitter { get; set; }
        /// <summary>From 0 to 1.</summary>
        public float AddedLoss { get; set; }

        internal ClientHandle Open()
        {
            if (Math.Max(Names.Count, Claims.Count) > MostPlayers)
            {
                throw new RepriseException(ErrorCode.Argument, $"a client has at most {MostPlayers} players");
            }
            var copies = new List<IntPtr>();
            IntPtr Copy(string? text)
            {
                copies.Add(text == null ? IntPtr.Zero : Marshal.StringToCoTaskMemUTF8(Native.Whole(text)));
                return copies[^1];
            }
            IntPtr Name(int player) => Copy(player < Names.Count ? Names[player] ?? "" : null);
            IntPtr Claim(int player) => Copy(player < Claims.Count ? Claims[player] : null);

            try
            {
                var options = Native.Sized<NativeOptions>();
                options.Transport = Udp ? 1 : 0;
                (options.Address, options.Match, options.Token) = (Copy(Address), Copy(Match), Copy(Token));
                options.ServerKey = Copy(ServerKey);
                (options.Name0, options.Name1, options.Name2, options.Name3) = (Name(0), Name(1), Name(2), Name(3));
                (options.Claim0, options.Claim1, options.Claim2, options.Claim3) = (Claim(0), Claim(1), Claim(2), Claim(3));
                options.Flags = (Predict ? 0 : 1) | (LagCompensation ? 0 : 2) | (Listen ? 0 : 4) | (ReconnectTimeout == 0 ? 8 : 0);
                options.Flags |= (Rollback ? 16 : 0) | (FallBack ? 0 : 32) | (PredictEvents ? 64 : 0);
                (options.InputDelay, options.MaxAhead) = (InputDelay, MaxAhead);
                (options.ConnectTimeout, options.ReconnectTimeout) = (ConnectTimeout, ReconnectTimeout);
                (options.AddedRoundTrip, options.AddedJitter, options.AddedLoss) = (AddedRoundTrip, AddedJitter, AddedLoss);
                Native.Check(Native.reprise_open(ref options, out var handle));
                return handle;
            }
            finally
            {
                copies.ForEach(Marshal.FreeCoTaskMem);
            }
        }
    }
}
