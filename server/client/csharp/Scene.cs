// What to draw. Lengths are metres and angles degrees. Y is up, and the axes are right-handed.
// At a yaw of 0 an actor faces -Z. Yaw turns it left, and pitch up.

using System;
using System.Numerics;
using System.Runtime.InteropServices;

namespace Reprise
{
    [Flags]
    public enum ActorTraits
    {
        None = 0,
        Predicted = 1,
        HasShape = 2,
        Solid = 4,
        HasColour = 8,
        Hidden = 16,
        /// <summary>The map, a hull or a compound: draw <see cref="Client.GetMesh"/>, and not its shape.</summary>
        HasMesh = 32,
        /// <summary>Its shape and offset turn with it, as a rigid body's do.</summary>
        Turns = 64,
    }

    /// <summary>All that lies within a radius of a box, which turns only if its actor's traits say so.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Shape
    {
        /// <summary>The box's half extents.</summary>
        public Vector3 Core { get; }
        public float Radius { get; }
        /// <summary>From the actor's position to the box's centre.</summary>
        public Vector3 Offset { get; }
    }

    /// <summary>Triangles about an actor's position, which turn with it.</summary>
    public sealed class Mesh
    {
        internal unsafe Mesh(NativeMesh native)
        {
            Revision = native.Revision;
            Corners = new ReadOnlySpan<Vector3>(native.Corners, 3 * native.TriangleCount).ToArray();
            Surfaces = new ReadOnlySpan<uint>(native.Surfaces, native.TriangleCount).ToArray();
        }

        /// <summary>Another whenever the triangles are.</summary>
        public uint Revision { get; }
        /// <summary>Three for each triangle, anticlockwise from the front.</summary>
        public Vector3[] Corners { get; }
        /// <summary>One for each triangle, or 0. <see cref="Client.NameOf"/> knows those of the map.</summary>
        public uint[] Surfaces { get; }
    }

    /// <summary>
    /// Every actor, as an entry in each span. The spans are the client's own memory: do not use them
    /// after its next Poll, or its Dispose.
    /// </summary>
    public readonly unsafe ref struct Scene
    {
        private readonly ClientHandle handle;
        private readonly NativeScene native;

        internal Scene(ClientHandle handle, NativeScene native) => (this.handle, this.native) = (handle, native);

        public int Count => handle?.IsClosed == true ? throw new ObjectDisposedException(nameof(Client)) : native.Count;
        /// <summary>They rise. Fields are read by them.</summary>
        public ReadOnlySpan<uint> Ids => new(native.Ids, Count);
        /// <summary>See <see cref="Client.NameOf"/>.</summary>
        public ReadOnlySpan<uint> Classes => new(native.Classes, Count);
        public ReadOnlySpan<Vector3> Positions => new(native.Positions, Count);
        public ReadOnlySpan<Quaternion> Rotations => new(native.Rotations, Count);
        /// <summary>The same rotations: X is the yaw, and Y the pitch.</summary>
        public ReadOnlySpan<Vector2> Angles => new(native.Angles, Count);
        public ReadOnlySpan<Shape> Shapes => new(native.Shapes, Count);
        /// <summary>Each shape's collision channel.</summary>
        public ReadOnlySpan<uint> Channels => new(native.Channels, Count);
        /// <summary>0xRRGGBB.</summary>
        public ReadOnlySpan<uint> Colours => new(native.Colours, Count);
        public ReadOnlySpan<ActorTraits> Traits => new(native.Flags, Count);
        /// <summary>What to know each actor's picture by. It is the id, unless a rollback has renumbered actors.</summary>
        public ReadOnlySpan<uint> Identities => new(native.Identities, Count);
    }

    /// <summary>What turns a camera.</summary>
    public enum Steering { Aim, Facing, Fixed }

    /// <summary>A camera, as the game directs it.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct View
    {
        private int Size { get; }
        public Vector3 Position { get; }
        public Quaternion Rotation { get; }
        public float Yaw { get; }
        public float Pitch { get; }
        /// <summary>Vertical.</summary>
        public float FieldOfView { get; }
        public Steering Steering { get; }
        private int Following { get; }
        /// <summary>The actor that it follows.</summary>
        public uint Target { get; }
        /// <summary>That it keeps behind it; 0 in first person.</summary>
        public float Distance { get; }

        /// <summary>If not, it stands at a place in the world.</summary>
        public bool Follows => Following != 0;
    }
}
