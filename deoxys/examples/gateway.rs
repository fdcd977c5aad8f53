//! A packet gateway with a key for each of thousands of peers. It opens each burst as one batch,
//! drops forgeries and replays, and seals the rest for its uplink as another. The packets stay in
//! their buffers, and the batches are on the stack.
//!
//! ```text
//! packet = sender (4 bytes) || sequence number (8) || ciphertext || tag (16)
//! ```
//!
//! The header is the associated data, and filled up with zeros it is the nonce. The program relays
//! the same traffic with batches and with a plain loop, and prints the speed of each.

use aeadkit_deoxys::aead::Generate;
use aeadkit_deoxys::{AeadBatch, AeadInOut, Backend, DeoxysII128 as Cipher};
use aeadkit_deoxys::{Key, KeyInit, Message, Nonce};
use arrayvec::ArrayVec;
use std::time::{Duration, Instant};

const HEADER: usize = 12;
const TAG: usize = 16;
const BURST: usize = 32;

/// One direction of a tunnel, as either end sees it.
#[derive(Clone)]
struct Tunnel {
    id: u32,
    cipher: Cipher,
    /// The highest sequence number that was sent, or accepted.
    sequence: u64,
}

/// A packet's buffer, cut after its header.
struct Packet<'a> {
    header: &'a mut [u8; HEADER],
    body: &'a mut [u8],
}

type Burst<'a> = ArrayVec<Packet<'a>, BURST>;

/// How the cipher is called.
#[derive(Clone, Copy)]
enum Calls {
    Batches,
    Loop,
}

impl<'a> Packet<'a> {
    fn parse(buffer: &'a mut [u8]) -> Option<Self> {
        let (header, body) = buffer.split_first_chunk_mut()?;
        (body.len() >= TAG).then_some(Self { header, body })
    }

    fn sender(&self) -> usize {
        u32::from_be_bytes(self.header.as_chunks().0[0]) as usize
    }

    fn sequence(&self) -> u64 {
        u64::from_be_bytes(self.header[4..].as_chunks().0[0])
    }

    fn nonce(&self) -> Nonce<Cipher> {
        let mut nonce = Nonce::<Cipher>::default();
        nonce[..HEADER].copy_from_slice(self.header);
        nonce
    }

    fn sealing(&mut self) -> Message<'_, Cipher> {
        let len = self.body.len() - TAG;
        Message::sealing(self.nonce(), self.header, self.body, len)
    }

    fn opening(&mut self) -> Message<'_, Cipher> {
        Message::opening(self.nonce(), self.header, self.body)
    }

    fn seal_alone(&mut self, cipher: &Cipher) {
        let nonce = self.nonce();
        let (text, room) = self.body.split_at_mut(self.body.len() - TAG);
        let tag = cipher.encrypt_inout_detached(&nonce, self.header, text.into());
        room.copy_from_slice(&tag.expect("no packet is too long"));
    }

    fn open_alone(&mut self, cipher: &Cipher) -> bool {
        let nonce = self.nonce();
        let (text, tag) = self.body.split_last_chunk_mut::<TAG>().expect("it was parsed");
        cipher.decrypt_inout_detached(&nonce, self.header, text.into(), &(*tag).into()).is_ok()
    }
}

impl Tunnel {
    fn new(id: u32) -> Self {
        Self { id, cipher: Cipher::new(&Key::<Cipher>::generate()), sequence: 0 }
    }

    /// Gives each packet the next header, and encrypts them all.
    fn send(&mut self, burst: &mut [Packet], calls: Calls) {
        for packet in burst.iter_mut() {
            self.sequence += 1;
            packet.header[..4].copy_from_slice(&self.id.to_be_bytes());
            packet.header[4..].copy_from_slice(&self.sequence.to_be_bytes());
        }
        match calls {
            Calls::Batches => {
                let mut batch = ArrayVec::<_, BURST>::new();
                for packet in burst {
                    batch.push(packet.sealing());
                }
                self.cipher.encrypt_batch(&mut batch).expect("no packet is too long");
            }
            Calls::Loop => burst.iter_mut().for_each(|packet| packet.seal_alone(&self.cipher)),
        }
    }
}

/// Decrypts up to a burst from any of `tunnels`, and returns the packets that are authentic and new.
fn receive<'a>(tunnels: &mut [Tunnel], buffers: &'a mut [Vec<u8>], calls: Calls) -> Burst<'a> {
    let packets = buffers.iter_mut().filter_map(|buffer| Packet::parse(buffer));
    let mut burst: Burst = packets.filter(|packet| packet.sender() < tunnels.len()).collect();
    let key_of = |packet: &Packet| &tunnels[packet.sender()].cipher;
    let verdicts: ArrayVec<bool, BURST> = match calls {
        Calls::Batches => {
            let mut batch = ArrayVec::<_, BURST>::new();
            for packet in &mut burst {
                batch.push((key_of(packet), packet.opening()));
            }
            // An error only says that some packet was forged. Each has its own verdict.
            let _ = Cipher::decrypt_batch_with_keys(&mut batch);
            batch.iter().map(|(_, message)| message.verdict().is_ok()).collect()
        }
        Calls::Loop => burst.iter_mut().map(|packet| packet.open_alone(key_of(packet))).collect(),
    };

    let mut verdicts = verdicts.into_iter();
    burst.retain(|packet| {
        // A header means nothing until its packet is verified.
        let latest = &mut tunnels[packet.sender()].sequence;
        let is_accepted = verdicts.next() == Some(true) && packet.sequence() > *latest;
        if is_accepted {
            *latest = packet.sequence();
        }
        is_accepted
    });
    burst
}

/// Sealed packets from peers in a scattered order. The payload of packet i is all bytes i.
fn traffic(peers: &mut [Tunnel], lengths: &[usize], count: usize) -> Vec<Vec<u8>> {
    let packet = |(i, &len): (usize, &usize)| {
        let mut buffer = vec![i as u8; HEADER + len + TAG];
        let packet = Packet::parse(&mut buffer).expect("room for a header and a tag");
        peers[i * 1237 % peers.len()].send(&mut [packet], Calls::Loop);
        buffer
    };
    lengths.iter().cycle().take(count).enumerate().map(packet).collect()
}

/// Millions of packets a second, at best, for a gateway that is sent `lengths` over and over.
fn rate(lengths: &[usize], calls: Calls) -> f64 {
    const PACKETS: usize = 128 * BURST;
    let mut peers: Vec<_> = (0..4096).map(Tunnel::new).collect();
    let (mut from_peers, mut uplink, mut best) = (peers.clone(), Tunnel::new(0), Duration::MAX);
    for _ in 0..100 {
        let mut arrived = traffic(&mut peers, lengths, PACKETS);
        let start = Instant::now();
        for buffers in arrived.chunks_mut(BURST) {
            let mut accepted = receive(&mut from_peers, buffers, calls);
            assert!(accepted.is_full());
            uplink.send(&mut accepted, calls);
        }
        best = best.min(start.elapsed());
    }
    PACKETS as f64 / best.as_secs_f64() / 1e6
}

fn main() {
    println!(
        "Millions of packets a second, opened under 4096 keys and sealed again, on {}:",
        Backend::best()
    );
    let mix = [40, 576, 40, 40, 576, 40, 1500, 40, 576, 40, 40, 576];
    for (name, lengths) in [("40 bytes", &[40][..]), ("64 bytes", &[64]), ("Internet mix", &mix)] {
        let [batches, plain] = [Calls::Batches, Calls::Loop].map(|calls| rate(lengths, calls));
        println!("{name:>12}: {batches:5.2} in batches, {plain:5.2} in a loop");
    }
}

#[test]
fn only_the_honest_packets_are_delivered() {
    for (gateway, far_end) in [(Calls::Batches, Calls::Loop), (Calls::Loop, Calls::Batches)] {
        let (mut peers, mut uplink) = ([0, 1, 2, 3].map(Tunnel::new), Tunnel::new(0));
        let (mut from_peers, mut from_gateway) = (peers.clone(), [uplink.clone()]);
        let mut arrived = traffic(&mut peers, &[40, 1400, 576, 64, 1], 20);

        // The network damages one packet, repeats another, and adds a fragment and a stranger's.
        arrived[5][HEADER] ^= 1;
        arrived.extend([arrived[9].clone(), vec![0; HEADER + TAG - 1], vec![9; 100]]);
        let mut accepted = receive(&mut from_peers, &mut arrived, gateway);
        uplink.send(&mut accepted, gateway);

        let on_wire = |packet: &Packet| [&packet.header[..], packet.body].concat();
        let mut relayed: Vec<_> = accepted.iter().map(on_wire).collect();
        let delivered = receive(&mut from_gateway, &mut relayed, far_end);
        assert!(delivered.iter().map(|packet| packet.body[0]).eq((0..20).filter(|&i| i != 5)));
    }
}
