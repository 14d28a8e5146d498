// The functions of reprise/client.h. Text is passed as UTF-8.

using System;
using System.Runtime.InteropServices;

namespace Reprise
{
    internal sealed class ClientHandle : SafeHandle
    {
        public ClientHandle() : base(IntPtr.Zero, ownsHandle: true) { }

        public override bool IsInvalid => handle == IntPtr.Zero;

        protected override bool ReleaseHandle() => Native.reprise_close(handle) == 0;
    }

    internal static unsafe class Native
    {
        private const string Library = "reprise_client";
        private const CallingConvention C = CallingConvention.Cdecl;
        private const UnmanagedType Utf8 = UnmanagedType.LPUTF8Str;

        /// <summary>False if what was asked for is absent. Throws for an error.</summary>
        public static bool Check(int code) =>
            code >= 0 ? code == 0 : throw new RepriseException((ErrorCode)code, Text(reprise_error_text()));

        public static string Text(IntPtr text) => Marshal.PtrToStringUTF8(text) ?? "";

        /// <summary>C would take a zero character for the end, and lose the rest.</summary>
        public static string Whole(string text) =>
            text?.Contains('\0') == true
                ? throw new RepriseException(ErrorCode.Argument, "text holds a zero character")
                : text!;

        /// <summary>An empty struct of the C API, with the size that it starts with set.</summary>
        public static T Sized<T>() where T : unmanaged
        {
            T value = default;
            *(int*)&value = sizeof(T);
            return value;
        }

#pragma warning disable CA2101 // The analyser does not know that LPUTF8Str loses nothing.
        [DllImport(Library, CallingConvention = C)]
        public static extern IntPtr reprise_error_text();
        [DllImport(Library, CallingConvention = C)]
        public static extern int reprise_open(ref NativeOptions options, out ClientHandle client);
        [DllImport(Library, CallingConvention = C)]
        public static extern int reprise_close(IntPtr client);
        [DllImport(Library, CallingConvention = C)]
        public static extern int reprise_poll(ClientHandle client);
        [DllImport(Library, CallingConvention = C)]
        public static extern int reprise_wait(ClientHandle client, double limit);
        [DllImport(Library, CallingConvention = C)]
        public static extern int reprise_leave(ClientHandle client);
        [DllImport(Library, CallingConvention = C)]
        public static extern int reprise_forfeit(ClientHandle client, int player, [MarshalAs(Utf8)] string reason);
        [DllImport(Library, CallingConvention = C)]
        public static extern int reprise_key(ClientHandle client, int player, [MarshalAs(Utf8)] string control, int state);
        [DllImport(Library, CallingConvention = C)]
        public static extern int reprise_axis(ClientHandle client, int player, [MarshalAs(Utf8)] string control, float value);
        [DllImport(Library, CallingConvention = C)]
        public static extern int reprise_set_action(ClientHandle client, int player, [MarshalAs(Utf8)] string action, float value);
        [DllImport(Library, CallingConvention = C)]
        public static extern int reprise_look(ClientHandle client, int player, float yaw, float pitch);
        [DllImport(Library, CallingConvention = C)]
        public static extern int reprise_aim(ClientHandle client, int player, float yaw, float pitch);
        [DllImport(Library, CallingConvention = C)]
        public static extern int reprise_release(ClientHandle client, int player);
        [DllImport(Library, CallingConvention = C)]
        public static extern int reprise_answer(ClientHandle client);
        [DllImport(Library, CallingConvention = C)]
        public static extern int reprise_send_command(ClientHandle client, int player, [MarshalAs(Utf8)] string text);
        [DllImport(Library, CallingConvention = C)]
        public static extern int reprise_command(ClientHandle client, int player, [MarshalAs(Utf8)] string text);
        [DllImport(Library, CallingConvention = C)]
        public static extern int reprise_say(ClientHandle client, int player, [MarshalAs(Utf8)] string text, int toTeam);
        [DllImport(Library, CallingConvention = C)]
        public static extern int reprise_get_info(ClientHandle client, ref NativeInfo info);
        [DllImport(Library, CallingConvention = C)]
        public static extern int reprise_get_seat(ClientHandle client, int player, ref NativeSeat seat);
        [DllImport(Library, CallingConvention = C)]
        public static extern int reprise_get_action(ClientHandle client, int index, ref NativeAction action);
        [DllImport(Library, CallingConvention = C)]
        public static extern int reprise_get_scene(ClientHandle client, ref NativeScene scene);
        [DllImport(Library, CallingConvention = C)]
        public static extern int reprise_get_mesh(ClientHandle client, uint actor, ref NativeMesh mesh);
        [DllImport(Library, CallingConvention = C)]
        public static extern int reprise_get_name(ClientHandle client, uint name, out IntPtr text);
        [DllImport(Library, CallingConvention = C)]
        public static extern int reprise_get_view(ClientHandle client, int player, double elapsed, ref View view);
        [DllImport(Library, CallingConvention = C)]
        public static extern int reprise_get_view_of(ClientHandle client, uint controller, double elapsed, ref View view);
        [DllImport(Library, CallingConvention = C)]
        public static extern int reprise_get_player(ClientHandle client, int index, ref NativePlayer player);
        [DllImport(Library, CallingConvention = C)]
        public static extern int reprise_get_number(ClientHandle client, uint entity, [MarshalAs(Utf8)] string field, out double value);
        [DllImport(Library, CallingConvention = C)]
        public static extern int reprise_get_integer(ClientHandle client, uint entity, [MarshalAs(Utf8)] string field, out long value);
        [DllImport(Library, CallingConvention = C)]
        public static extern int reprise_get_text(ClientHandle client, uint entity, [MarshalAs(Utf8)] string field, out IntPtr value);
        [DllImport(Library, CallingConvention = C)]
        public static extern int reprise_get_entities(ClientHandle client, [MarshalAs(Utf8)] string component, out uint* ids, out int count);
        [DllImport(Library, CallingConvention = C)]
        public static extern int reprise_get_field(ClientHandle client, int index, ref NativeField field);
        [DllImport(Library, CallingConvention = C)]
        public static extern int reprise_get_event(ClientHandle client, int index, ref NativeEvent gameEvent);
        [DllImport(Library, CallingConvention = C)]
        public static extern int reprise_get_event_number(ClientHandle client, int index, [MarshalAs(Utf8)] string path, out double value);
        [DllImport(Library, CallingConvention = C)]
        public static extern int reprise_get_event_text(ClientHandle client, int index, [MarshalAs(Utf8)] string path, out IntPtr value);
        [DllImport(Library, CallingConvention = C)]
        public static extern int reprise_get_chat(ClientHandle client, int index, ref NativeChat chat);
        [DllImport(Library, CallingConvention = C)]
        public static extern int reprise_get_standing(ClientHandle client, int index, ref NativeStanding standing);
        [DllImport(Library, CallingConvention = C)]
        public static extern int reprise_get_stats(ClientHandle client, ref Stats stats);
        [DllImport(Library, CallingConvention = C)]
        public static extern int reprise_use_confirmed(ClientHandle client, int confirmed);
        [DllImport(Library, CallingConvention = C)]
        public static extern int reprise_get_desync_report(ClientHandle client, out byte* bytes, out int count);
#pragma warning restore CA2101
    }
}
