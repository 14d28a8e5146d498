using System.Collections.Generic;
using System.Linq;
using static Reprise.Native;

namespace Reprise
{
    /// <summary>Copies events and chat out of the native client, which forgets them at its next poll.</summary>
    internal sealed class Inbox
    {
        private List<GameEvent> gatheredEvents = new();
        private List<ChatLine> gatheredChat = new();
        private ILookup<string, Field>? fields;
        private uint joins;

        public List<GameEvent> Events { get; private set; } = new();
        public List<ChatLine> Chat { get; private set; } = new();

        public void Gather(Client client, ClientHandle handle, NativeInfo info)
        {
            if (info.Joins != joins)
            {
                joins = info.Joins;
                fields = client.GetFields().Where(field => field.Scope == "event").ToLookup(field => field.Component);
            }
            for (int index = 0; index < info.EventCount; ++index)
            {
                gatheredEvents.Add(ReadEvent(handle, index));
            }
            for (int index = 0; index < info.ChatCount; ++index)
            {
                var line = Sized<NativeChat>();
                Check(reprise_get_chat(handle, index, ref line));
                gatheredChat.Add(new ChatLine(line));
            }
        }

        public void Deliver()
        {
            (Events, gatheredEvents) = (gatheredEvents, Events);
            (Chat, gatheredChat) = (gatheredChat, Chat);
            gatheredEvents.Clear();
            gatheredChat.Clear();
        }

        private GameEvent ReadEvent(ClientHandle handle, int index)
        {
            var native = Sized<NativeEvent>();
            Check(reprise_get_event(handle, index, ref native));
            var (numbers, texts) = (new Dictionary<string, double>(), new Dictionary<string, string>());
            var read = new GameEvent(native, numbers, texts);
            foreach (var field in fields![read.Name])
            {
                if (field.Kind != FieldKind.Text && Check(reprise_get_event_number(handle, index, field.Path, out double number)))
                {
                    numbers[field.Path] = number;
                }
                if (field.Kind is FieldKind.Text or FieldKind.Name or FieldKind.Choice
                    && Check(reprise_get_event_text(handle, index, field.Path, out var text)))
                {
                    texts[field.Path] = Text(text);
                }
            }
            return read;
        }
    }
}
