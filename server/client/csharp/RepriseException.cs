using System;

namespace Reprise
{
    public enum ErrorCode
    {
        Handle = -1,
        Argument = -2,
        /// <summary>The native library is older than this package.</summary>
        Struct = -3,
        /// <summary>An unknown control, action or field.</summary>
        Name = -4,
        /// <summary>Not until the server has let the client in.</summary>
        State = -5,
        /// <summary>The server refused or dropped the client, or is out of reach.</summary>
        Connection = -6,
        /// <summary>What the server sent makes no sense.</summary>
        Protocol = -7,
        System = -8,
    }

    public sealed class RepriseException : Exception
    {
        public RepriseException(ErrorCode code, string message) : base(message) => Code = code;

        public ErrorCode Code { get; }
    }
}
